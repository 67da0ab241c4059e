"""Tells what a person sent from what WhatsApp itself says, in any language.

Android prints its notices with no sender. An iPhone prints them under the name of a person or of
the group, and starts them with an invisible mark, as it does for "image omitted".
"""

import re
from functools import lru_cache
from unicodedata import east_asian_width

from adapters.exports.headers import MARKS

_NO_MARKS = re.compile(f"[{MARKS}]")
_TIGHT_COLON = re.compile(r"[:：](?![\d/])")
_QUOTES = re.compile('["“”„«»「」]')
_TWO_SENTENCES = re.compile(rf"[{MARKS}]{{2}}[^<]*[^\s{MARKS}]\s+[\u200e\u200f][^\s\d<]")
_ENCRYPTION = re.compile(r"Messages (?:and calls|(?:you send )?to this \w+) are .{0,20}end-to-end")
_IN_ENGLISH = re.compile(
    r"You(?:'re now|’re now| were| (?:added|removed|changed|created|turned|pinned|joined|left"
    r"|blocked|unblocked|updated|reset))\b|Your security code|This (?:chat is with|business)"
    r"|Disappearing messages|The message timer|.* (?:added you|is a contact)\b"
)
WIDTH_OF_A_NOTICE = 60


def split_sender(rest: str) -> tuple[str, str] | None:
    """The sender's name and the words after it; None for a notice that has no sender."""
    written, colon, words = rest.partition(": ")
    if colon and (name := _name(written)):
        return name, words
    first_line = rest.partition("\n")[0]
    if (tight := _TIGHT_COLON.search(first_line)) and (name := _name(rest[: tight.start()])):
        return name, rest[tight.end() :]
    return None


@lru_cache(maxsize=2048)
def _name(written: str) -> str | None:
    """None where the colon is inside a notice: `Asha named the group "Block A: news"`."""
    if "\n" in written or len(written) > 120 or len(_QUOTES.findall(written)) % 2:
        return None
    words = without_marks(written).lstrip("~").split()
    if sum(word.isalpha() and word.islower() for word in words) > 6:
        return None
    return " ".join(words) or "?"


def without_marks(text: str) -> str:
    return _NO_MARKS.sub("", text)


def is_encryption_notice(words: str, opens_chat: bool) -> bool:
    line = without_marks(words.partition("\n")[0])
    if _ENCRYPTION.match(line):
        return True
    if not words.startswith(tuple(MARKS)) or "://" in line or "<" in line:
        return False
    width = sum(1 + (east_asian_width(c) == "W") for c in line)
    return width >= WIDTH_OF_A_NOTICE and (opens_chat or "WhatsApp" in line)


def is_marked_notice(sender: str, words: str) -> bool:
    """Whether words that start with a mark tell of a change, and not of a call or a deletion."""
    marked = words.partition("\n")[0]
    line = without_marks(marked)
    if "://" in line or "<" in line:
        return False
    if _IN_ENGLISH.match(line) or _TWO_SENTENCES.match(marked):
        return True
    # "Ravi left" and "Your security code with Ravi changed" stand under Ravi's name.
    first_name = sender.split()[0]
    name = re.escape(first_name if len(first_name) > 2 else sender).replace(r"\ ", r"\s")
    return re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", line) is not None
