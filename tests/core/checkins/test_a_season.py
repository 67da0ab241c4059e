"""A short run of the year's simulation."""

from benchmarks.checkins import simulate
from core.checkins import alarms
from core.effects import Outcome


async def test_every_day_ends_confirmed_away_or_with_a_person_alerted():
    _, verdict = await simulate(days=8, elders=20, volunteers=8, seed=2)
    assert verdict.faults == []
    assert verdict.endings["a person alerted on time"] and verdict.endings.total() == 8 * 20


async def test_the_oracle_notices_a_ladder_that_asks_nobody(monkeypatch):
    ask = alarms.ask
    monkeypatch.setattr(alarms, "ask", lambda *args, **more: Outcome(ask(*args, **more).case))
    _, verdict = await simulate(days=3, elders=30, volunteers=4, seed=2)
    assert verdict.faults
