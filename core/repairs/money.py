"""Amounts, as vendors write them and as residents read them."""

import re
from decimal import Decimal

from msgspec import Struct

from core.neighbourhoods import General, Neighbourhood
from core.repairs import words

LARGEST = Decimal(1_000_000_000)
_NUMBER = re.compile(
    r"(\d+(?:[.,]\d+)*)(?: ?(k|thousand|lakhs?|lacs?|hazaa?r|हज़ार|हजार|लाख)(?![a-z]))?"
)
_WELL_FORMED = re.compile(r"(\d{1,12}|\d{1,3}(,\d{2,3})*,\d{3})(\.\d{1,2})?")
_LAKH = ("lakh", "lakhs", "lac", "lacs", "लाख")
_MARKS = {
    r"₹|\b(?:rs|inr|rupees?|rupaye)(?![a-z])|(?<=\d)rs\b|/-|रुपये|रुपए|रु\.": "INR NPR PKR LKR",
    r"\$|\bdollars?\b": "USD CAD AUD NZD SGD HKD MXN",
    r"\busd(?![a-z])": "USD",
    r"£|\bgbp(?![a-z])|\bpounds?\b": "GBP",
    r"€|\beur(?:os?)?(?![a-z])": "EUR",
}


class Money(Struct, frozen=True, array_like=True):
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        from babel.numbers import format_currency

        locale = "en_IN" if self.currency == "INR" else "en"
        return format_currency(self.amount, self.currency, locale=locale).removesuffix(".00")


def currency_of(neighbourhood: Neighbourhood) -> str:
    from babel.numbers import get_territory_currencies

    country = neighbourhood.policy(General).country or "IN"
    return next(iter(get_territory_currencies(country)), "INR")


def is_a_price(text: str) -> bool:
    """A number alone, or one with a currency beside it."""
    text = text.casefold().strip(" .!")
    has_mark = any(re.search(mark, text) for mark in _MARKS)
    return bool(_NUMBER.fullmatch(text) or (has_mark and _NUMBER.search(text)))


def fixed_amount(text: str, currency: str) -> Money | None:
    """None for a range, a guess, a rate, a sum with extras, or another country's money."""
    text = text.casefold()
    numbers = _NUMBER.findall(text)
    if len(numbers) != 1 or words.NOT_FIXED.search(text):
        return None
    if re.search(r"[+~<>%]|(?<!/)[-−]\W*\d|/ ?[^\W\d]|(?<![^\W\d])\.\d(?<!\d\.\d)", text):
        return None
    if any(re.search(mark, text) and currency not in used for mark, used in _MARKS.items()):
        return None
    digits, unit = numbers[0]
    if not _WELL_FORMED.fullmatch(digits):
        return None
    amount = Decimal(digits.replace(",", "")) * (100_000 if unit in _LAKH else 1000 if unit else 1)
    return Money(amount, currency) if amount <= LARGEST else None
