"""Keeps footage, looks at it, makes packets, and deletes what has had its time."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from adapters.evidence.packet import zipped
from adapters.vision import models
from bots.phrases.wording import Wording
from core import ids
from core.effects import Effect, Notice, Record, Send
from core.evidence.exhibits import Filed, Keep, Shred, register
from core.evidence.signals import AtRing, Event
from core.evidence.vault import keep, unchanged
from core.exercise.tally import FILMED, FindPoses
from core.messages import Phrase, audience_of, phrase
from core.neighbourhoods import Neighbourhood
from core.parcels.parcel import Check, Checked, Line, Look, Pack, Packed
from core.ports.channels import Channel, Refused, Trouble
from core.ports.errands import Runner
from doorstep.errands.ring import Linker, Renewer, Unlinker
from doorstep.install import Install
from doorstep.sensors.footage import Cameras, ring_of
from doorstep.settings.sensors import SensorSettings

log = logging.getLogger(__name__)

LARGEST_CLIP = 20_000_000
SURELY_A_PARCEL, SURELY_NONE = 0.3, 0.15
_ENDINGS = {"image/jpeg": "jpg", "image/png": "png", "video/mp4": "mp4"}


def runners(channels: Mapping[str, Channel], install: Install) -> list[Runner[Any]]:
    cameras = Cameras(install, ring := ring_of(install))
    return [
        *(kind(install, cameras) for kind in (Keeper, Shredder, Looker, Packer, Checker)),
        *(kind(install, ring) for kind in (Linker, Renewer, Unlinker)),
        PoseFinder(install, cameras, channels),
    ]


def _notice(neighbourhood: str, *effects: Effect) -> list[Notice]:
    """These effects do no harm if they come twice, so any key will do."""
    return [Notice(f"evidence:{ids.new_secret()}", neighbourhood, effects)]


class _WithVault:
    at_once = 1

    def __init__(self, install: Install, cameras: Cameras) -> None:
        self._install, self._vault, self._cameras = install, install.vault, cameras


class Keeper(_WithVault):
    errand, attempts = Keep, 9

    async def run(self, errand: Keep) -> Sequence[Notice]:
        media_type, owner = errand.footage.media_type, errand.owner
        try:
            content = await self._cameras.fetch(errand.footage)
        except Refused as why:
            log.warning("footage was not kept: %s", why)
            return self.give_up(errand)
        name = f"{errand.label}.{_ENDINGS[media_type]}"
        file = await asyncio.to_thread(keep, self._vault, owner, name, media_type, content)
        filed = Send(errand.about, Filed(file))
        return _notice(errand.neighbourhood, *register(file, owner, errand.about), filed)

    def give_up(self, errand: Keep) -> Sequence[Notice]:
        return _notice(errand.neighbourhood, Record("evidence.not_kept", {"about": errand.about}))


class Shredder(_WithVault):
    errand, attempts = Shred, 16

    async def run(self, errand: Shred) -> Sequence[Notice]:
        await asyncio.to_thread(self._vault.delete, errand.file.shelf, errand.file.sha256)
        return []

    def give_up(self, errand: Shred) -> Sequence[Notice]:
        return _notice(errand.neighbourhood, errand)  # a promise to delete is never dropped


class Looker(_WithVault):
    errand, attempts = Look, 8

    async def run(self, errand: Look) -> Sequence[Notice]:
        model, footage = SensorSettings.load().vision_model, errand.signal.footage
        if model is None or footage is None:
            return []
        try:
            score = await models.parcel_score(model, await self._cameras.fetch(footage))
        except (Refused, models.Unusable):
            return []
        # Where the camera has seen a parcel, the model may agree but not overrule it.
        if score < SURELY_A_PARCEL and (score > SURELY_NONE or errand.signal.event is Event.PARCEL):
            return []
        event = Event.PARCEL if score >= SURELY_A_PARCEL else Event.PARCEL_GONE
        signal = replace(errand.signal, event=event, by_model=True)
        return _notice(errand.neighbourhood, Send(errand.camera, signal))

    def give_up(self, errand: Look) -> Sequence[Notice]:
        return []


class Packer(_WithVault):
    errand, attempts = Pack, 3

    async def run(self, errand: Pack) -> Sequence[Notice]:
        here = await self._install.neighbourhood_by_id(errand.neighbourhood)
        content = await asyncio.to_thread(self._packet, errand, here, await self._visits(errand))
        packet = await asyncio.to_thread(
            keep, self._vault, errand.owner, "missing-parcel.zip", "application/zip", content
        )
        packed = Send(errand.parcel, Packed(packet, errand.files))
        return _notice(here.id, *register(packet, errand.owner, errand.parcel), packed)

    async def _visits(self, errand: Pack) -> dict[AtRing, bytes]:
        """The latest first, while they fit. The packet does not wait for one that cannot be had."""
        clips: dict[AtRing, bytes] = {}
        for visit in reversed(errand.visits):
            with suppress(Refused, Trouble):
                clip = await self._cameras.fetch(visit)
                if sum(map(len, (clip, *clips.values()))) <= LARGEST_CLIP:
                    clips[visit] = clip
        return clips

    def _packet(self, errand: Pack, here: Neighbourhood, clips: dict[AtRing, bytes]) -> bytes:
        files, lines = {}, list(errand.timeline)
        for number, visit in enumerate(errand.visits, 1):
            name, text = f"movement-{number}.mp4", Phrase("parcel.line.moved_no_clip")
            if visit in clips:
                files[name], text = clips[visit], phrase("parcel.line.moved", name=name)
            lines.append(Line(visit.start, text))
        lines.sort(key=lambda line: line.at)
        for file in errand.files:
            if (content := unchanged(self._vault, file)) is None:
                lines.append(Line(errand.at, phrase("parcel.line.file_lost", name=file.name)))
            else:
                files[file.name] = content
        lines.append(Line(errand.at, Phrase("parcel.line.packed")))
        say = Wording(audience_of(here, errand.owner), errand.at)
        # A forwarded message must not be able to pass for a line of its own.
        timeline = "".join(
            f"{line.at.astimezone(here.zone):%Y-%m-%d %H:%M:%S %z}  "
            f"{' '.join(say(line.text).split())}\n"
            for line in lines
        )
        return zipped({**files, "timeline.txt": timeline.encode()}, errand.at.astimezone(here.zone))

    def give_up(self, errand: Pack) -> Sequence[Notice]:
        return _notice(errand.neighbourhood, Send(errand.parcel, Packed(None, errand.files)))


class Checker(_WithVault):
    errand, attempts = Check, 3

    async def run(self, errand: Check) -> Sequence[Notice]:
        if await asyncio.to_thread(unchanged, self._vault, errand.packet) is None:
            return self.give_up(errand)
        return _notice(errand.neighbourhood, Send(errand.parcel, Checked(errand.packet, True)))

    def give_up(self, errand: Check) -> Sequence[Notice]:
        return _notice(errand.neighbourhood, Send(errand.parcel, Checked(errand.packet, False)))


class PoseFinder(_WithVault):
    errand, attempts = FindPoses, 2

    def __init__(self, install: Install, cameras: Cameras, channels: Mapping[str, Channel]) -> None:
        super().__init__(install, cameras)
        self._channels = channels

    async def run(self, errand: FindPoses) -> Sequence[Notice]:
        model, media_type = SensorSettings.load().pose_model, errand.clip.media_type
        if model is None:
            return errand.answer(Phrase("exercise.no_model"))
        if (errand.clip.size or 0) > LARGEST_CLIP:
            return errand.answer(Phrase("exercise.unusable"))
        try:
            content = await self._channels[errand.via.channel].fetch(errand.clip)
            poses = await models.poses_in(model, content)
        except (Refused, models.Unusable):
            return errand.answer(Phrase("exercise.unusable"))
        clip = await asyncio.to_thread(
            keep, self._vault, errand.person, "exercise.mp4", media_type, content
        )
        filmed = Record(FILMED, {"person": errand.person, "poses": poses, "clip": clip}, kept=False)
        return errand.answer(filmed)

    def give_up(self, errand: FindPoses) -> Sequence[Notice]:
        return errand.answer(Phrase("exercise.no_model"))
