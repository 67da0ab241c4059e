"""Rules for every language's phrase files, so that a gap shows here and not in someone's chat."""

import ast
import re
from collections import Counter
from datetime import UTC, datetime
from functools import cache
from string import Formatter

import pytest

from bots.phrases.book import FALLBACK, entries, languages, phrases_of
from core.readings import Circumstances
from intents.reader import read
from tests.program import ROOT

ENGLISH = phrases_of(FALLBACK)
STYLES = {"", "day", "clock", "short", "left", "part", "lines", "digits", "dated"}
LONGEST_LABEL = 20
every_language = pytest.mark.parametrize("language", languages())


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def calls(*names):
    for package in ("adapters", "bots", "core", "doorstep", "intents", "scheduler"):
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                called = getattr(node, "func", None)
                if getattr(called, "id", None) in names and node.args:
                    yield f"{file.relative_to(ROOT)}:{node.lineno}", node


def literals(node):
    """The strings that an argument can be, where the source spells them out."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp(_, either, otherwise):
            return literals(either) + literals(otherwise)
    return []


@cache
def wording_calls():
    return list(calls("phrase", "Phrase", "Choice"))


def phrase_calls():
    return [(where, call) for where, call in wording_calls() if call.func.id != "Choice"]


def label_keys():
    for _, call in wording_calls():
        if call.func.id == "Choice":
            named = [each.value for each in call.keywords if each.arg == "label"]
            label = next(iter(call.args[1:2] + named), None)
            if label is None:
                yield from (f"choice.{name}" for name in literals(call.args[0]))
            elif isinstance(label, ast.Call) and label.args:
                yield from literals(label.args[0])


@every_language
def test_a_language_has_exactly_the_english_keys_with_the_same_blanks(language):
    own = phrases_of(language)
    assert set(own) ^ set(ENGLISH) == set()
    assert [key for key in own if blanks(own[key]) != blanks(ENGLISH[key])] == []


@every_language
def test_no_key_is_defined_twice(language):
    counts = Counter(key for key, _ in entries(language))
    assert [key for key, count in counts.items() if count > 1] == []


@every_language
def test_blanks_name_only_styles_that_exist(language):
    for key, template in phrases_of(language).items():
        assert {style or "" for _, _, style, _ in Formatter().parse(template)} <= STYLES, key


@every_language
def test_button_labels_fit_a_whatsapp_button(language):
    own = phrases_of(language)
    keys = {*label_keys(), *(key for key in own if key.startswith("choice."))}
    fixed = [own[key] for key in keys if not blanks(own[key])]
    assert own["pick.none"] in fixed
    assert [label for label in fixed if not 0 < len(label) <= LONGEST_LABEL] == []


@every_language
@pytest.mark.parametrize(
    "key", ["help.overview", "tap.unknown", "promise.remind_what", "second_reading.unread"]
)
def test_what_doorstep_tells_people_to_write_is_understood(language, key):
    examples = re.findall("“(.+?)”", phrases_of(language)[key])
    circumstances = Circumstances(now=datetime(2027, 3, 1, 9, tzinfo=UTC))
    assert examples
    assert [each for each in examples if read(each, circumstances)[0].is_small_talk] == []


def test_a_variant_needs_no_blank_that_its_phrase_lacks():
    for key, template in ENGLISH.items():
        plain = key.removeprefix("spoken.").removesuffix("_one")
        if plain in ENGLISH:
            assert blanks(template) <= blanks(ENGLISH[plain]), key


def test_every_phrase_that_the_source_names_exists_and_is_given_its_blanks():
    named = [(where, key, call) for where, call in phrase_calls() for key in literals(call.args[0])]
    assert len(named) > 50
    assert [(where, key) for where, key, _ in named if key not in ENGLISH] == []
    for where, key, call in named:
        given = {each.arg for each in call.keywords}
        if len(call.args) == 1 and not given & {None, "values"}:
            assert blanks(ENGLISH[key]) <= given, where


def test_every_key_that_the_source_builds_can_exist():
    for where, call in phrase_calls():
        if isinstance(built := call.args[0], ast.JoinedStr):
            parts = (re.escape(p.value) if literals(p) else ".*" for p in built.values)
            pattern = re.compile("".join(parts))
            assert any(map(pattern.fullmatch, ENGLISH)), where
