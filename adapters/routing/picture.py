"""A route, its closures and its stops, drawn over the extract's streets. No tiles are fetched."""

import io
from collections.abc import Sequence
from contextlib import suppress
from math import cos, radians

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from adapters.routing.town import town_at
from core.deliveries.errands import Picture
from core.deliveries.notices import Point
from core.errors import InputError

SIDE = 1600
"""Drawn at twice the size and then halved, to smooth the lines."""
LEAST_DEGREES = 0.004
PAPER, STREET, ROUTE, CLOSED, FAILING = "#f7f5f0", "#cfcac0", "#1a5fb4", "#c01c28", "#c64600"


def draw(picture: Picture) -> bytes:
    sketch = picture.sketch
    shown = np.array([*sketch.path, *sketch.stops])
    middle = (shown.min(axis=0) + shown.max(axis=0)) / 2
    squeeze = np.array([cos(radians(middle[1])), -1])
    span = 1.25 * max(LEAST_DEGREES, abs(np.ptp(shown, axis=0) * squeeze).max())

    def pixels(points: Sequence[Point]) -> list[float]:
        flat: list[float] = (SIDE * (0.5 + (points - middle) * squeeze / span)).ravel().tolist()
        return flat

    image = Image.new("RGB", (SIDE, SIDE), PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(30)
    with suppress(InputError):  # without its streets the picture still says something
        roads = town_at(picture.policy.map, picture.policy.router).roads
        corners = roads.metres(middle + np.array([[-0.5], [0.5]]) * span / abs(squeeze))
        near = roads.index.query(shapely.box(*corners.ravel()))
        ends = pixels(roads.degrees(roads.xy[roads.ends[near].ravel()])) if len(near) else []
        for first in range(0, len(ends), 4):
            pen.line(ends[first : first + 4], STREET, 4)
    for line in sketch.closed:
        pen.line(pixels(line), CLOSED, 26, "curve")
    pen.line(pixels(sketch.path), ROUTE, 10, "curve")
    x, y = pixels(sketch.path[:1])
    pen.rectangle((x - 16, y - 16, x + 16, y + 16), "black", "white", 4)
    for number, stop in enumerate(sketch.stops, 1):
        x, y = pixels([stop])
        pen.ellipse((x - 28, y - 28, x + 28, y + 28), FAILING if stop in sketch.failing else ROUTE)
        pen.text((x, y), str(number), "white", font, "mm")
    pen.text((SIDE - 16, SIDE - 16), "© OpenStreetMap contributors", "#555555", font, "rb")
    image.reduce(2).save(content := io.BytesIO(), "PNG")
    return content.getvalue()
