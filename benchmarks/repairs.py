"""Linking reports, beside a keyword baseline; and the search for an access window.

python -m benchmarks.repairs [PAIRS.txt]
"""

import random
import re
import statistics
import sys
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from core.availability import Availability, WeeklySlot
from core.people import QuietHours
from core.readings import Circumstances, Kind
from core.repairs.linking import Link, link
from core.repairs.places import block_of, home_key
from core.repairs.reports import Report
from core.repairs.windows import WORKING_HOURS, Household, Search, outside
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


def window_milliseconds(homes, days):
    chance = random.Random(homes)

    def free():
        starts = ((day, chance.randrange(7 * 60, 18 * 60, 15)) for day in range(7))
        return Availability(tuple(WeeklySlot(day, at, at + 240) for day, at in starts))

    musts = [WORKING_HOURS, outside(QuietHours())]
    search = Search(earliest=NOW, days=days, length=timedelta(hours=1), zone=ZONE, musts=musts)
    times = []
    for _ in range(21):
        households = [Household(str(n), [free(), free()]) for n in range(homes)]
        began = time.process_time()
        assert search.best(households)
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times), max(times)


def main():
    for path in [Path(each) for each in sys.argv[1:]] or sorted(
        PAIRS.parent.glob("repair_pairs*.txt")
    ):
        print(path.name)
        compare(path)
    for homes, days in ((50, 14), (500, 14)):
        median, worst = window_milliseconds(homes, days)
        print(f"A window for {homes} homes over {days} days: {median:.1f} ms, at worst {worst:.1f}")


def compare(path):
    for name, linker in (("Doorstep", by_rules), ("Keywords", by_keywords)):
        count = score(linker, path)
        for same, label in ((True, "one fault"), (False, "two faults")):
            total = sum(n for (truth, _), n in count.items() if truth is same)
            merged, asked, apart, unread = (
                count[same, each] for each in (Link.SAME, Link.UNSURE, Link.APART, None)
            )
            print(
                f"  {name}, {total} pairs of {label}: {merged} merged ({merged / total:.1%}), "
                f"{asked} asked about, {apart} kept apart, {unread} not read as reports"
            )


if __name__ == "__main__":
    main()
