"""Wires up each platform. A module loads its platform's library only if it is switched on."""

from collections.abc import Sequence

from doorstep.channels import a2a, alexa, desk, sensors, telegram, twilio
from doorstep.channels.connection import Part

PLATFORMS: Sequence[Part] = (telegram, twilio, alexa, desk, a2a, sensors)
