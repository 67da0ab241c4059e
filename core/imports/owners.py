"""Who on the roster wrote under a name in a chat. A wrong guess would show them others' words."""

from unicodedata import category

from core.imports.items import Item
from core.neighbourhoods import Neighbourhood
from core.people import Person

SHORTEST_PHONE = 8


def owner_of(item: Item, neighbourhood: Neighbourhood) -> str | None:
    people = neighbourhood.people.values()
    words = _words(item.who)
    digits = "".join(words)
    if digits.isdecimal() and len(digits) >= SHORTEST_PHONE:
        found = [person for person in people if person.phone == f"+{int(digits)}"]
    else:
        found = (
            [person for person in people if item.account in set(map(str, person.linked))]
            or neighbourhood.named(" ".join(words))
            or [person for person in people if _is_saved_as(person, words)]
        )
    return found[0].id if len(found) == 1 else None


def _is_saved_as(person: Person, words: list[str]) -> bool:
    """People save a neighbour as "Ravi B-102" or "Ravi Kumar Tower A"."""
    name, home = _words(person.name), "".join(_words(person.home or ""))
    if len(name) > 1 and words[: len(name)] == name:
        return True
    return bool(home) and words[:1] == name[:1] and "".join(words[1:]) == home


def _words(name: str) -> list[str]:
    """Without punctuation and emoji."""
    kept = (c if category(c)[0] in "LMN" and c != "\ufe0f" else " " for c in name.casefold())
    return "".join(kept).split()
