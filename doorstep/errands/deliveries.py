"""Reads plans, polls road feeds and checks routes. The map libraries load on first use."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from core.cases import Input
from core.deliveries.errands import Checked, CheckRoutes, Polled, PollFailed, PollFeed, ReadPlan
from core.deliveries.notices import RoadNotice
from core.effects import Effect, Notice, Send, Start
from core.errors import InputError
from core.hints import Hint
from core.messages import Phrase, phrase
from core.ports.channels import Channel, Refused
from core.ports.errands import Runner
from doorstep.install import Install
from intents.hints import HINTS
from intents.roads import PROSE

if TYPE_CHECKING:
    from adapters.feeds.reading import Bulletin

LARGEST_PLAN = 10_000_000
MOST_READ_BY_MODEL = 10
"""New notices in one poll. Any others go to a person."""
LONG_OVER = timedelta(days=1)
FAULT = "Doorstep met a fault of its own."

_ONE_AT_A_TIME = ThreadPoolExecutor(1, "maps")


async def _on_the_map(work: Any, *arguments: Any) -> Any:
    """A town's caches are shared, so its work takes turns."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, work, *arguments)


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [PlanRunner(channels, install), FeedRunner(install), RouteRunner()]


class PlanRunner:
    errand, at_once, attempts = ReadPlan, 1, 3

    def __init__(self, channels: Mapping[str, Channel], install: Install) -> None:
        self._channels = channels
        self._install = install

    async def run(self, errand: ReadPlan) -> Sequence[Notice]:
        now = self._install.clock()
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)

        def read(sheet: bytes) -> Effect:
            from doorstep.deliveries.plans import read_day

            unordered = HINTS.is_in(Hint.ANY_ORDER, errand.file.caption)
            return Start(read_day(sheet, here, now, sender=errand.person, unordered=unordered))

        try:
            if (errand.file.size or 0) > LARGEST_PLAN:
                raise InputError(f"This file is larger than {LARGEST_PLAN // 10**6} MB.")
            effect = await _on_the_map(
                read, await self._channels[errand.via.channel].fetch(errand.file)
            )
        except Refused:
            return self.give_up(errand)
        except InputError as error:
            return errand.answer(phrase("delivery.plan_unreadable", cause=str(error)))
        return errand.answer(effect)

    def give_up(self, errand: ReadPlan) -> Sequence[Notice]:
        return errand.answer(Phrase("delivery.plan_not_fetched"))


class FeedRunner:
    errand, at_once, attempts = PollFeed, 4, 1  # the next poll is the retry

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: PollFeed) -> Sequence[Notice]:
        fetching = await asyncio.to_thread(import_module, "adapters.feeds.fetching")
        try:
            zone = ZoneInfo(errand.zone)
            bulletin, validators = await fetching.fetch_feed(
                errand.url, zone, PROSE, errand.validators
            )
            if bulletin is None:
                return _answer(errand, Polled(None))
            nearby = await _on_the_map(self._nearby, errand, bulletin)
        except InputError as error:
            return _answer(errand, PollFailed(str(error)))
        known = {notice.id: notice for notice in errand.known}
        vague = [notice for notice, is_vague in nearby if is_vague and notice.id not in known]
        for notice in vague[:MOST_READ_BY_MODEL]:
            known[notice.id] = await self._read_by_model(notice)
        notices = tuple(known.get(notice.id, notice) for notice, _ in nearby)
        may_rest = bulletin.format != "wzdx"
        return _answer(
            errand, Polled(notices, validators, bulletin.updated, bulletin.unreadable, may_rest)
        )

    def give_up(self, errand: PollFeed) -> Sequence[Notice]:
        return _answer(errand, PollFailed(FAULT))

    def _nearby(self, errand: PollFeed, bulletin: "Bulletin") -> list[tuple[RoadNotice, bool]]:
        """Each notice that could matter here, and whether the rules failed to place it."""
        from adapters.maps.placing import Certainty, place
        from adapters.routing.town import town_at
        from doorstep.deliveries.notice_dates import dated_notices

        notices = dated_notices(bulletin, ZoneInfo(errand.zone))
        roads = town_at(errand.policy.map, errand.policy.router).roads
        since = (self._install.clock() - LONG_OVER).timestamp()
        current = (n for n in notices if n.recurrences or n.in_force(since, float("inf")))
        return [
            (notice, any(each.certainty is Certainty.UNPLACED for each in closures))
            for notice in current
            if (closures := place(notice, roads))
        ]

    async def _read_by_model(self, notice: RoadNotice) -> RoadNotice:
        models = self._install.aids.models
        if models is None or notice.shapes or len(notice.stretches) > 1:
            return notice
        agents = await asyncio.to_thread(import_module, "adapters.agents.road_notices")
        if found := await agents.whereabouts(notice.text, models, self._install.clock()):
            return replace(notice, stretches=(replace(notice.stretches[0], **found.model_dump()),))
        return notice


class RouteRunner:
    errand, at_once, attempts = CheckRoutes, 1, 2

    async def run(self, errand: CheckRoutes) -> Sequence[Notice]:
        return _answer(errand, await _on_the_map(_check, errand))

    def give_up(self, errand: CheckRoutes) -> Sequence[Notice]:
        return _answer(errand, errand.unanswered(FAULT))


def _check(errand: CheckRoutes) -> Checked:
    from adapters.routing.checking import Checker
    from adapters.routing.town import town_at

    try:
        return Checker(errand, town_at(errand.policy.map, errand.policy.router).navigator).answer()
    except InputError as error:
        return errand.unanswered(str(error))


def _answer(errand: PollFeed | CheckRoutes, result: Input) -> list[Notice]:
    return [Notice(errand.key, errand.neighbourhood, [Send(errand.case_id, result)])]
