"""Pretend sensors for a street, and the keypoints of a stick figure who exercises."""

import json
import random
from math import cos, pi, radians, sin

from core.evidence.sensor import Use
from core.evidence.signals import Event, Signal
from doorstep.rehearsal.sensors import Pretend, add_sensor, sense


class Device:
    def __init__(self, street, name, owner="Asha", use="proof", answer="yes"):
        self.street, self.name = street, name
        street.do(add_sensor(street.stage, Pretend(name, owner, Use(use))))
        self.question = street[owner].receives(f"Shall I connect “{name}”")
        if answer:
            self.question.tap(answer).receives(name)

    def senses(self, event="on", at=None, **details):
        stage = self.street.stage
        self.street.do(sense(stage, self.name, Signal(Event(event), at or stage.now, **details)))


def ledger(street, event):
    """The facts of each entry of this name."""
    with street.stage.install.store.begin() as db:
        rows = db.exec_driver_sql("SELECT event, payload FROM ledger ORDER BY seq").all()
    return [json.loads(payload) for name, payload in rows if name == event and payload]


def squatting(bend, turned=90):
    """`bend` is the thigh's angle from upright; `turned` is 0 when seen from the front."""
    thigh, shin, across = radians(bend), radians(bend / 3), sin(radians(turned))
    ankle = (0.5, 0.9)
    knee = (ankle[0] + 0.2 * sin(shin) * across, ankle[1] - 0.2 * cos(shin))
    hip = (knee[0] - 0.2 * sin(thigh) * across, knee[1] - 0.2 * cos(thigh))
    shoulder = (hip[0] + 0.28 * sin(thigh / 2.5) * across, hip[1] - 0.28 * cos(thigh / 2.5))
    elbow, wrist = ((shoulder[0] + 0.13 * n * across, shoulder[1] + 0.04 * n) for n in (1, 2))
    return _pose(shoulder, elbow, wrist, hip, knee, ankle)


def pushing_up(bend, turned=90):
    """`bend` is the elbow's angle from straight."""
    half, wrist = radians(bend / 2), (0.25, 0.8)
    elbow = (wrist[0] + 0.13 * sin(half), wrist[1] - 0.13 * cos(half))
    shoulder = (wrist[0], wrist[1] - 0.26 * cos(half))
    body = ((0.25 + 0.6 * n, shoulder[1] + (0.8 - shoulder[1]) * n) for n in (0.4, 0.7, 1))
    return _pose(shoulder, elbow, wrist, *body)


def _pose(*joints):
    return ((0.0, 0.0, 0.0),) * 5 + tuple((*joint, 0.9) for joint in joints for _ in "lr")


def exercising(figure, times, bend=95, frames=20, turned=90, jitter=0.0, lost=0.0, seed=0):
    chance, poses = random.Random(seed), []
    for at in range(-3, times * frames + 4):
        phase = min(max(at, 0), times * frames) / frames
        poses.append(
            tuple(
                (chance.random(), chance.random(), 0.1)
                if chance.random() < lost
                else (chance.gauss(x, jitter), chance.gauss(y, jitter), sure)
                for x, y, sure in figure(bend * sin(pi * phase) ** 2, turned)
            )
        )
    return tuple(poses)
