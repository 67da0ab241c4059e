"""Asks a model whether a report is of a known fault."""

import asyncio
from collections.abc import Mapping
from typing import Any

from adapters.agents.endpoints import NoAnswer
from core.effects import Notice, Send
from core.ports.channels import Channel
from core.ports.errands import Runner
from core.repairs.doubts import CompareReports, ModelSays
from core.second_reading.job import ModelUse
from doorstep.install import Install


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    return [ReportComparer(install)]


class ReportComparer:
    errand, at_once, attempts = CompareReports, 4, 1

    def __init__(self, install: Install) -> None:
        self._install = install

    async def run(self, errand: CompareReports) -> list[Notice]:
        models = self._install.aids.models
        if models is None:
            return self.give_up(errand)
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        may_leave = errand.all_private or here.policy(ModelUse).send_group_text
        await asyncio.wrap_future(models.warm_up())
        from adapters.agents.link_graph import same_fault

        ids, known = list(errand.known), list(errand.known.values())
        try:
            found = await same_fault(
                models, errand.new, known, may_leave=may_leave, now=self._install.clock()
            )
        except NoAnswer:
            found = None
        return _result(errand, None if found is None else ids[found])

    def give_up(self, errand: CompareReports) -> list[Notice]:
        return _result(errand, None)


def _result(errand: CompareReports, same_as: str | None) -> list[Notice]:
    effects = [Send(errand.doubt, ModelSays(same_as))]
    return [Notice(f"{errand.name}:{errand.doubt}", errand.neighbourhood, effects)]
