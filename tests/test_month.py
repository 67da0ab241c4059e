import asyncio

from benchmarks.month.society import live


def test_a_week_in_a_large_society_leaves_most_residents_in_peace():
    lines = asyncio.run(live(weeks=1, seed=1, transcript=None))
    _, _, typical, _ = next(line for line in lines if line.startswith("resident")).split()
    assert typical == "0"
    kinds = {line.partition(":")[0] for line in lines}
    assert kinds >= {"promise", "checkin", "repair", "delivery"}
