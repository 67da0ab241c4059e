"""Road names, so that "E. Fayette St" meets "East Fayette Street" and "I-95" meets "I 95"."""

import re
from functools import lru_cache

KINDS = {
    "st": "street", "ave": "avenue", "av": "avenue", "rd": "road", "blvd": "boulevard",
    "dr": "drive", "ln": "lane", "ct": "court", "pl": "place", "hwy": "highway", "sq": "square",
    "pkwy": "parkway", "ter": "terrace", "cir": "circle", "aly": "alley", "wy": "way",
    "expy": "expressway", "marg": "marg",
}  # fmt: skip
SIDES = {
    "n": "north", "s": "south", "e": "east", "w": "west",
    "ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest",
}  # fmt: skip
_IN_FULL = KINDS | SIDES | {"saint": "street", "mt": "mount", "ft": "fort"}  # both are "St"
_NUMBERED = re.compile(
    r"\b(?:(?i:interstate|(?:state |us )?(?:route|highway|hwy))|I|US|SR|NH|SH|[A-Z]{2}(?=-))"
    r"[- ]?0*(\d{1,3})[A-Z]?\b"
)
_REFERENCE = re.compile(r"(?:[A-Z]{1,3}[- ]?)?0*(\d{1,4})[A-Z]?")
_WORD = re.compile(r"#?[\w\u0900-\u0963]+")


def words_of(text: str) -> list[str]:
    """A numbered road becomes one word, such as "#95"."""
    plain = _NUMBERED.sub(r" #\1 ", re.sub("['’#]", "", text)).casefold()
    return [_IN_FULL.get(word, word) for word in _WORD.findall(plain)]


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    number = _REFERENCE.fullmatch(name.strip())
    return f"#{number[1]}" if number else " ".join(words_of(name))


def without_side(key: str) -> str:
    words = key.split()
    if len(words) > 1 and words[-1] in SIDES.values():
        words.pop()
    if len(words) > 1 and words[0] in SIDES.values() and words[1] not in KINDS.values():
        words.pop(0)
    return " ".join(words)


def without_kind(key: str) -> str:
    name, _, kind = key.rpartition(" ")
    return name if name and kind in KINDS.values() else key


class Gazetteer:
    """Numbers each differently named road."""

    def __init__(self) -> None:
        self.labels = [""]
        self._numbers: dict[tuple[str, ...], int] = {(): 0}
        self._exact: dict[str, set[int]] = {}
        self._any_side: dict[str, set[int]] = {}
        self._any_kind: dict[str, set[int]] = {}

    def add(self, names: tuple[str, ...]) -> int:
        if names not in self._numbers:
            number = self._numbers[names] = len(self.labels)
            self.labels.append(names[0])
            for key in map(key_of, names):
                self._exact.setdefault(key, set()).add(number)
                self._any_side.setdefault(without_side(key), set()).add(number)
                for short in (key, without_side(key)):
                    self._any_kind.setdefault(without_kind(short), set()).add(number)
        return self._numbers[names]

    def knows(self, key: str, in_short: bool) -> bool:
        return key in self._exact or key in self._any_side or (in_short and key in self._any_kind)

    def find(self, names: str) -> set[int]:
        """The roads that any of these names, parted by semicolons, could mean."""
        found: set[int] = set()
        for name in filter(None, names.split(";")):
            key = name if name.startswith("#") else key_of(name)
            found |= (
                self._exact.get(key, set()) | self._any_side.get(key, set())
                or self._exact.get(without_side(key))
                or self._any_kind.get(key, set())
            )
        return found
