"""Corrections that only people make: splitting, merging, and adding a home to the visit."""

import re
from collections.abc import Sequence
from itertools import product

from core.effects import Effect, Send, Tell
from core.jobs import Files, Heard
from core.messages import Phrase
from core.repairs.choosing import explain, repairs_where, send_to_one
from core.repairs.inputs import Absorb, Merged, MustEnter, Split
from core.repairs.places import home_key
from core.repairs.policy import is_steward
from core.repairs.repair import PLANNING, Repair, Stage
from core.repairs.visit import vendor_at_work


def route(heard: Heard, files: Files) -> Sequence[Effect] | None:
    command, by, steward = heard.reading.command, heard.person.id, is_steward(heard.person)
    if command not in ("split", "merge", "enter"):
        return None
    repairs = repairs_where(
        lambda r: r.is_open and (steward or (command == "enter" and vendor_at_work(r) == by)), files
    )
    if not (steward or repairs):
        return explain(heard, Phrase("repair.committee_only"))
    homes = _homes_named(heard.reading.title, repairs)
    having = [{id: r for id, r in repairs.items() if r.home(home)} for home in homes]
    if command == "merge" and len(homes) in (1, 2):
        return _merge(having[0], having[-1], heard)
    if command == "split" and len(homes) == 1:
        shared = {id: r for id, r in having[0].items() if len(r.homes) > 1}
        if shared:
            return send_to_one(Split(homes[0], by), shared, heard, files)
    if command == "enter" and len(homes) == 1:
        unentered = {
            id: repair
            for id, repair in having[0].items()
            if repair.stage in (*PLANNING, Stage.BOOKED)
            if any(home.key == homes[0] and not home.enter for home in repair.homes)
        }
        if unentered:
            return send_to_one(MustEnter(homes[0], by), unentered, heard, files)
    return explain(heard, Phrase(f"repair.how_to.{command}"))


def _homes_named(text: str, repairs: dict[str, Repair]) -> list[str]:
    said = home_key(text)
    found = {
        home.key: match.start()
        for repair in repairs.values()
        for home in repair.homes
        if (match := re.search(f"(?:^|-){re.escape(home_key(home.label))}(?:-|$)", said))
    }
    return sorted(found, key=found.__getitem__)


def _merge(these: dict[str, Repair], those: dict[str, Repair], heard: Heard) -> Sequence[Effect]:
    """The one that is further along takes in the other."""
    repairs, category = these | those, heard.reading.category
    pairs = {frozenset(pair) for pair in product(these, those) if pair[0] != pair[1]}
    kinds = {pair: {repairs[id].fault.category for id in pair} for pair in pairs}
    named = [pair for pair in pairs if category is None or category in kinds[pair]]
    meant = [pair for pair in named if len(kinds[pair]) == 1] or named
    if len(meant) != 1:
        return [Tell(heard.person.id, Phrase("repair.how_to.merge"))]
    kept, other = sorted(meant[0], key=lambda id: (-list(Stage).index(repairs[id].stage), id))
    return [Send(other, Merged(kept)), Send(kept, Absorb(repairs[other], heard.person.id))]
