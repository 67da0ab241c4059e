"""Settings, and health with mode and cost."""

import tomllib
from itertools import groupby
from pathlib import Path

from starlette.responses import Response

from bots.web.desk.visit import Visit
from core.effects import Save
from core.errors import InputError
from core.reach.spending import Spending

LABELS: dict[str, str] = tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))


def label(name: str, own: str = "") -> str:
    """A setting with no label of its own goes by its name."""
    own = own or (name.partition(".")[2] or name).replace(".", " ").replace("_", " ")
    return LABELS.get(name) or own.capitalize()


async def settings(visit: Visit, problem: str = "") -> Response:
    sections = groupby(visit.desk.office.settings(visit.here), lambda s: s.name.partition(".")[0])
    return visit.page(
        "settings",
        400 if problem else 200,
        problem=problem,
        sections=[(name, list(its)) for name, its in sections],
        label=label,
    )


async def change_settings(visit: Visit) -> Response:
    office = visit.desk.office
    typed = {
        setting.name: text
        for setting in office.settings(visit.here)
        if setting.name in visit.form
        and (text := visit.field(setting.name).replace("\r\n", "\n")) != setting.text
    }
    try:
        policies = office.change(visit.here, typed)
    except InputError as error:
        name, _, why = str(error).partition(" ")
        return await settings(visit, f"“{label(name)}” {why}" if name in typed else str(error))
    if policies:
        await visit.apply("desk.settings", map(Save, policies))
    return visit.go_to("/desk/settings", "saved")


async def health(visit: Visit) -> Response:
    found = await visit.desk.office.health(visit.here, visit.request.method == "POST")
    return visit.page("health", health=found, cap=visit.here.policy(Spending).daily_cap)
