"""Pairs of reports, and what the rules and a keyword baseline make of each."""

import re
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from core.readings import Circumstances, Kind
from core.repairs.linking import Link, link
from core.repairs.places import block_of, home_key
from core.repairs.reports import Report
from intents.faults.describing import fault_in
from intents.reader import read

PAIRS = Path(__file__).with_name("repair_pairs.txt")
ZONE = ZoneInfo("Asia/Kolkata")
NOW = datetime(2027, 3, 1, 9, tzinfo=ZONE)
KEYWORDS = {
    "water": "water|tap|pump|tank|paani|पानी",
    "lift": "lift|elevator",
    "power": "power|electricity|voltage|bijli|spark",
    "light": "light|lamp",
    "road": "pothole|footpath|pavement|manhole",
    "garbage": "garbage|trash|dustbin|kachra",
    "drain": "sewage|drain",
    "gas": "gas",
    "security": "cctv|camera|intercom|barrier|lock",
    "internet": "wifi|internet",
}


def pairs(path):
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, minutes, *rest = line.split(" | ")
            yield label == "same", timedelta(minutes=int(minutes)), rest[:2], rest[2:]


def by_keywords(gap, first, second):
    """The same keyword and the same block, within a day."""

    def key(home, text):
        topic = next((name for name, each in KEYWORDS.items() if re.search(each, text, re.I)), None)
        block = re.search(r"(?:tower|block)[ -](\w{1,2})\b|\b(\w) (?:wing|block|tower)", text, re.I)
        return topic, (block[1] or block[2] if block else home.split("-")[0]).casefold()

    same = key(*first) == key(*second) and key(*first)[0] and gap < timedelta(days=1)
    return Link.SAME if same else Link.APART


def by_rules(gap, first, second):
    """None if the reader takes either for no report at all."""
    blocks = {block_of(home) for home, _ in (first, second)} - {None}
    reports = []
    for at, (home, text) in ((NOW, first), (NOW + gap, second)):
        reading = next(
            (r for r in read(text, Circumstances(now=at)) if r.kind is Kind.REPORT), None
        )
        if reading is None:
            return None
        fault = fault_in(text, reading, home, blocks)
        reports.append(
            Report(person=home, home=home_key(home), at=at, text=text, fault=fault, group="chat")
        )
    return link(reports[1], reports[0])


def score(linker, path=PAIRS):
    return Counter((same, linker(*pair)) for same, *pair in pairs(path))
