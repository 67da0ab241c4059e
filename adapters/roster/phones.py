"""Phone numbers as they are typed, and as spreadsheets mangle them."""

import re
from decimal import Decimal

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType, ValidationResult

from core.errors import InputError

_SCIENTIFIC = re.compile(r"\d[.,]?\d{0,20}e\+?\d\d?", re.IGNORECASE)
_WHOLE = re.compile(r"\d+[.,]0{1,2}|\d{1,3}(,\d{2,3})+(\.0+)?")
_ROUNDED = re.compile(r"\d{6}0{6,}")
_TYPED = re.compile(r"\(?\+?[\d\s().\-‐‑–—/]+")


def read_phone(cell: str, country: str | None) -> str:
    """In E.164."""
    text = _as_typed(cell.lstrip("'=").strip('"'))
    found = None
    if _TYPED.fullmatch(text):
        found = _number(text, country) or _abroad(text, country)
    if found:
        return found
    if len(re.findall(r"\d", text)) > 15 and re.search(r"[/,;&\n]|\bor\b", text):
        raise InputError(f"{cell!r} holds more than one phone number. Keep the one to use")
    raise InputError(
        f"{cell!r} is not a phone number. Check its digits; give a landline its area code, "
        "and a number abroad its + and country code"
    )


def _as_typed(text: str) -> str:
    rounded = bool(_ROUNDED.fullmatch(text))
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if not (rounded := number.as_tuple().exponent != 0):
            return f"{number:f}"
    if rounded:
        raise InputError(
            f"the spreadsheet has rounded the phone number to {text}, and its last digits are "
            "lost. Format the column as text and type the number again, starting with +"
        )
    return re.sub(r"[.,]0{1,2}$|,", "", text) if _WHOLE.fullmatch(text) else text


def _number(text: str, country: str | None) -> str | None:
    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException:
        return None
    # New ranges are issued faster than the library learns them, so the right length is enough.
    length = phonenumbers.is_possible_number_for_type_with_reason(number, PhoneNumberType.MOBILE)
    if phonenumbers.is_valid_number(number) or length == ValidationResult.IS_POSSIBLE:
        return phonenumbers.format_number(number, PhoneNumberFormat.E164)
    return None


def _abroad(text: str, country: str | None) -> str | None:
    """A spreadsheet drops the + of a number. A mobile here with a digit too many is not that."""
    if not text.isdigit() or len(text) < 11:
        return None
    try:
        if country:
            shorter = phonenumbers.parse(text[:-1], country)
            if phonenumbers.number_type(shorter) == PhoneNumberType.MOBILE:
                return None
        valid = phonenumbers.is_valid_number(phonenumbers.parse(f"+{text}"))
    except phonenumbers.NumberParseException:
        return None
    return _number(f"+{text}", None) if valid else None
