"""Linking reports, beside a keyword baseline; and the search for an access window.

python -m benchmarks.repairs [PAIRS.txt]
"""

import random
import statistics
import sys
import time
from datetime import timedelta
from pathlib import Path

from benchmarks.repairs import NOW, PAIRS, ZONE, by_keywords, by_rules, score
from core.availability import Availability, WeeklySlot
from core.people import QuietHours
from core.repairs.linking import Link
from core.repairs.windows import WORKING_HOURS, Household, Search, outside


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
