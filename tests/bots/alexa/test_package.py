"""The skill package against the rules that Amazon builds by, and the commands around it."""

import json
import re
import struct
from collections import Counter

import pytest

from bots.alexa.package import package
from bots.alexa.vocabulary import Intent, vocabularies
from core.effects import Save
from core.people import Person
from doorstep.channels import alexa
from doorstep.install import open_install
from tests import service as services
from tests.program import doorstep
from tests.stand_ins.alexa import CREDENTIALS, Echo

FILES = package("https://doorstep.example/alexa", wildcard=True)
MANIFEST = json.loads(FILES["skill.json"])["manifest"]
every_locale = pytest.mark.parametrize("locale", ["en-IN", "en-US", "hi-IN"])


def model(locale):
    document = json.loads(FILES[f"interactionModels/custom/{locale}.json"])
    return document["interactionModel"]["languageModel"]


@every_locale
def test_samples_keep_amazons_rules(locale):
    intents = model(locale)["intents"]
    for intent in intents:
        types = {slot["name"]: slot["type"] for slot in intent.get("slots", ())}
        assert intent["samples"] or intent["name"].startswith("AMAZON.")
        for sample in intent["samples"]:
            assert re.fullmatch(r"((\{\w+\}|[A-Za-z'\u0900-\u0963]+)( |$))+", sample), sample
            used = [types[name] for name in re.findall(r"\{(\w+)\}", sample)]
            if "AMAZON.SearchQuery" in used:
                assert len(used) == 1 and " " in sample, sample
    counts = Counter(sample.lower() for intent in intents for sample in intent["samples"])
    assert max(counts.values()) == 1
    assert len(model(locale)["invocationName"].split()) >= 2


@every_locale
def test_the_listing_has_examples_that_work_and_icons_of_the_right_size(locale):
    listing = MANIFEST["publishingInformation"]["locales"][locale]
    samples = tuple(each for intent in model(locale)["intents"] for each in intent["samples"])
    _, *asking = listing["examplePhrases"]
    assert [example.endswith(samples) for example in asking] == [True, True]
    assert all(model(locale)["invocationName"] in each for each in listing["examplePhrases"])
    for field, size in (("smallIconUri", 108), ("largeIconUri", 512)):
        icon = FILES[listing[field].removeprefix("file://")]
        assert icon[1:4] == b"PNG" and struct.unpack(">II", icon[16:24]) == (size, size)


def test_every_intent_is_acted_on_or_becomes_words():
    for vocabulary in vocabularies().values():
        for name, sayings in vocabulary.intents.items():
            assert (name in set(Intent)) != bool(sayings.means), name


def test_the_package_is_written_for_this_installs_address(tmp_path, monkeypatch):
    for address in ("https://old.example", "https://home.example/"):
        monkeypatch.setenv("DOORSTEP_PUBLIC_URL", address)
        doorstep("alexa", "package", tmp_path / "skill", "--no-wildcard")
    written = json.loads((tmp_path / "skill/skill-package/skill.json").read_bytes())
    endpoint = {"uri": "https://home.example/alexa", "sslCertificateType": "Trusted"}
    assert written["manifest"]["apis"]["custom"]["endpoint"] == endpoint
    assert "holds other files" in doorstep("alexa", "package", tmp_path, succeeds=False)


@pytest.mark.parametrize("address", ["", "http://home.example", "https://home.example:8443"])
def test_an_address_that_amazon_cannot_call_is_refused(tmp_path, monkeypatch, address):
    monkeypatch.setenv("DOORSTEP_PUBLIC_URL", address)
    assert "DOORSTEP_PUBLIC_URL" in doorstep("alexa", "package", tmp_path / "skill", succeeds=False)


@pytest.mark.parametrize(
    ("purpose", "linked"), [("family", "Asha, Ravi"), ("neighbourhood", "Asha")]
)
async def test_with_no_homes_given_only_a_family_shares_an_echo(
    amazon, monkeypatch, purpose, linked
):

    doorstep("init", "--name", "Raos", "--zone", "Asia/Kolkata", "--for", purpose)
    with open_install() as install:
        people = [Person(id=name, name=name) for name in ("Asha", "Ravi")]
        abroad = Person(id="son", name="Vikram", home="Seattle")
        install.apply(install.neighbourhood(None), map(Save, [*people, abroad]))
    code = json.loads(doorstep("alexa", "code", "Asha", "--json"))["code"]
    async with services.running(monkeypatch, amazon.environment) as service:
        echo = Echo(service.http, service.now)
        await echo.says("Link", number=code)
        findings = await alexa.check(service.install)
        assert any(each.what.endswith(f"no message can reach: {linked}") for each in findings)

        doorstep("alexa", "unlink", "Asha")
        assert "isn't linked" in await echo.says("Due")


@pytest.mark.parametrize(
    ("settings", "worst"),
    [
        (CREDENTIALS, set()),
        ({}, {"warning"}),
        (CREDENTIALS | {"DOORSTEP_ALEXA_CLIENT_SECRET": "mistyped"}, {"problem"}),
        (CREDENTIALS | {"DOORSTEP_PUBLIC_URL": "http://home.example"}, {"problem"}),
    ],
)
async def test_the_doctor_checks_the_settings(block, echo, worst):
    findings = await alexa.check(block.service.install)
    assert {finding.level for finding in findings} == {"ok", *worst}
