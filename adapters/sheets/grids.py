"""A file's cells as text, before anything is known about its headings."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta

from core.errors import InputError

Grid = list[list[str]]

MOST_BYTES = 10_000_000
MOST_UNPACKED_BYTES = 100_000_000
MOST_CELLS = 5_000_000
SEPARATORS = ",;\t|"

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def text_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    # Bytes that are valid UTF-8 are UTF-8, however plausible they look as something else.
    found = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if found is None or "\0" in str(found):
        raise InputError("This is not a spreadsheet. Save it as xlsx or as CSV in UTF-8.")
    return str(found)


def split(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            done += 1
            yield row
    except csv.Error as error:
        if strict:
            raise InputError(f"Row {done + 1}: check its quotation marks ({error}).") from None


def tabs_of(content: bytes) -> dict[str, Grid]:
    """The visible tabs of a workbook, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    tabs = {}
    try:
        if content.startswith(_ZIP):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for tab in book.sheets_metadata:
            if tab.visible == SheetVisibleEnum.Visible and tab.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(tab.name, load_merged_cells=True)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                grid = tabs[tab.name] = [[_text(cell) for cell in row] for row in rows]
                # A cell merged downwards, such as one flat for a family, belongs to each row.
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in grid[top + 1 : bottom + 1]:
                        row[left : left + 1] = grid[top][left : left + 1]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"This workbook cannot be opened ({error}). Save it again as xlsx, with no password."
        ) from None
    return tabs


def _check_archive(content: bytes) -> None:
    """A tab is loaded as one block, so a stray cell in a far corner would use up all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            raise InputError("This is an OpenDocument file. Save it as xlsx or CSV.")
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(f"This workbook unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB.")
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                letters = max((column for column, _ in cells), key=lambda each: (len(each), each))
                width = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
                height = max(int(row) for _, row in cells)
                if width * height > MOST_CELLS:
                    raise InputError(
                        f"This workbook has cells as far out as column {letters.decode()} and "
                        f"row {height}. Copy the list itself to a new workbook."
                    )


def _text(cell: object) -> str:
    match cell:
        case float() if cell.is_integer():
            return str(int(cell))
        case timedelta() if timedelta(0) <= cell < timedelta(days=1):
            return str((datetime.min + cell).time())
        case datetime() if cell.year <= 1904:  # a time, stored with the calendar's first day
            return str(cell.time())
    return str(getattr(cell, "value", cell))
