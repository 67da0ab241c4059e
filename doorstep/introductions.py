"""Wires up introductions."""

from core.introductions.job import Introductions
from doorstep.second_reading import Aids


def introductions(aids: Aids) -> Introductions:
    return Introductions()
