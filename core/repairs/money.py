"""Amounts, in the neighbourhood's currency."""

from decimal import Decimal

from msgspec import Struct

from core.neighbourhoods import General, Neighbourhood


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
