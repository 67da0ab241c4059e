"""Turns the screen into HTML."""

from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.staticfiles import StaticFiles

from bots.web.demo.screen import Screen

LONGEST_MESSAGE = 4096


def _clock(moment: datetime) -> str:
    return f"{moment:%I:%M %p}".lstrip("0").lower()


def _day(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b}"


_templates = Environment(
    loader=PackageLoader("bots.web.demo"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(clock=_clock, day=_day)


def render(screen: Screen, notice: str = "") -> str:
    page = _templates.get_template("page.html")
    return page.render(screen=screen, notice=notice, longest_message=LONGEST_MESSAGE)


def assets() -> StaticFiles:
    return StaticFiles(packages=[("bots.web.demo", "static")])
