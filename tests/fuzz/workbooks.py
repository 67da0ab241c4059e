"""Spoils the XML inside a sound zip, since spoiling the zip itself only ever fails its checksum."""

import io
import os
import re
import resource
import zipfile
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from datetime import datetime, time
from functools import cache
from multiprocessing import parent_process
from threading import Thread

import atheris
import openpyxl

from core.errors import InputError
from tests.fuzz.seeded import fuzz

with atheris.instrument_imports(include=["adapters"]):
    from adapters.sheets import grids, workbooks
    from tests.fuzz import rosters

SPOT = re.compile(rb'(?<==")[^"]*|(?<=>)[^<]+|</?(?:row|c|v|mergeCell|sheet)\b[^>]*>')
ODD = b"| |0|-1|0.99999999|60|2958466|1e308|1e999|NaN|4294967296|#REF!|=1+1|&#0;|_xD800_|_x000D_"
ODD += (
    b"|A0|B3|XFD1048576|B9:A1|A1:A1048576|C2:Z9|Z1:Z9|b|d|e|n|s|str|hidden|14|20|46|2027-13-45T25"
)


@cache
def parts():
    book = openpyxl.Workbook()
    for row in (
        ["Flat", "Name", "Mobile", "Check-in", "Check-in time", "Contact", "Free"],
        ["B-102", "Lakshmi", 9876543210, "call", time(9), "Arjun", True],
        [None, "Arjun", "+14155550123", None, datetime(1900, 1, 1, 8), "=B2", "#N/A"],
    ):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Notes").append(["Dues", 1.5])
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


def spoilt(recipe):
    choose, contents, odd = atheris.FuzzedDataProvider(recipe), dict(parts()), ODD.split(b"|")
    names = [name for name in contents if name.startswith("xl/")] + ["xl/worksheets/sheet1.xml"] * 6
    while choose.remaining_bytes():
        xml = contents[name := choose.PickValueInList(names)]
        start, end = choose.PickValueInList([spot.span() for spot in SPOT.finditer(xml)])
        new = choose.PickValueInList([*odd, None, None, None])
        contents[name] = xml[:start] + (choose.ConsumeBytes(8) if new is None else new) + xml[end:]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def confine():
    """atheris leaves without closing the pool, so the worker watches for that itself."""
    Thread(target=lambda: (parent_process().join(), os._exit(0)), daemon=True).start()
    resource.setrlimit(resource.RLIMIT_DATA, (workbooks.MOST_MEMORY,) * 2)


@cache
def worker():
    return ProcessPoolExecutor(1, initializer=confine)


def tabs_of(content):
    """As in Doorstep, the library may end its process. Here one serves until that happens."""
    try:
        return worker().submit(workbooks.read_tabs, content).result()
    except BrokenExecutor:
        worker.cache_clear()
        raise InputError("damaged") from None


if __name__ == "__main__":
    grids.tabs_of = tabs_of
    fuzz(lambda recipe: rosters.read(spoilt(recipe)), [b""])
