from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text


def plain(text: str) -> str:
    """People's words with nothing left in them that a terminal would obey."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console().print(table)
