"""Languages by code, by English name or by their own name."""

import re
from functools import cache

from babel import Locale, localedata

from adapters.sheets.table import squash
from core.errors import InputError


def read_language(cell: str) -> str:
    code = squash(re.split(r"[-_]", cell)[0])
    if len(code) == 2 and code in Locale("en").languages:
        return code
    name = squash(cell)
    if found := _names_in("en").get(name) or _own_names().get(name):
        return found
    raise InputError(f"{cell!r} is not a language. Write one, such as Hindi or hi")


@cache
def _names_in(language: str) -> dict[str, str]:
    return {squash(name): code.split("_")[0] for code, name in Locale(language).languages.items()}


@cache
def _own_names() -> dict[str, str]:
    names = {"eng": "en", "hin": "hi", "हिंदी": "hi", **_names_in("hi")}
    for code in map(str, Locale("en").languages):
        if len(code) == 2 and localedata.exists(code):
            names[squash(Locale(code).get_language_name() or code)] = code
    return names
