"""What `doorstep doctor` says about sensors."""

import io
from collections.abc import Awaitable, Callable
from pathlib import Path

from adapters.vision import models
from core.cases import State
from core.errors import InputError
from core.evidence.sensor import Provider, Sensor, Use
from core.ports.channels import Trouble
from doorstep.health.findings import Finding
from doorstep.install import Install
from doorstep.sensors.paired import every_sensor
from doorstep.settings import Settings
from doorstep.settings.sensors import SensorSettings


async def check(install: Install) -> list[Finding]:
    settings, findings = SensorSettings.load().with_extras(), []
    if settings.ring_client_id or settings.ring_client_secret or settings.ring_hmac_key:
        findings.append(_check_ring(settings))
    for _, _, sensor in every_sensor(install.store):
        findings.append(await _check_sensor(sensor, settings))
    if model := settings.vision_model:
        findings.append(await _try_model(models.parcel_score, model, "parcels"))
    if model := settings.pose_model:
        findings.append(await _try_model(models.poses_in, model, "exercise"))
    return findings


async def _try_model(
    run: Callable[[Path, bytes], Awaitable[object]], model: Path, work: str
) -> Finding:
    from PIL import Image

    Image.new("RGB", (64, 64)).save(blank := io.BytesIO(), "png")
    try:
        await run(model, blank.getvalue())
    except (ChildProcessError, TimeoutError):
        mend = "docs/evidence.md says which model to get."
        return Finding("problem", f"{model} is no model that can look for {work}", mend)
    return Finding("ok", f"{model.name} looks for {work}, on this machine.")


def _check_ring(settings: SensorSettings) -> Finding:
    if lacking := settings.lacking_for(Provider.RING, False):
        return Finding("problem", "Ring is half set up", f"Set {' and '.join(lacking)}.")
    if not (url := Settings.load().public_url or "").startswith("https://"):
        mend = "Set DOORSTEP_PUBLIC_URL to an https:// address."
        return Finding("problem", "Ring cannot reach this install", mend)
    return Finding("ok", f"Ring's webhook is {url.rstrip('/')}/sensors/ring")


async def _check_sensor(sensor: Sensor, settings: SensorSettings) -> Finding:
    name = f"The sensor “{sensor.name}”"
    if lacking := settings.lacking_for(sensor.provider, sensor.use is Use.TV):
        return Finding("problem", f"{name} cannot be used", f"Set {' and '.join(lacking)}.")
    try:
        if sensor.secret_digest:
            settings.secret_of(sensor)
    except InputError as error:
        return Finding("problem", f"{name} cannot be heard", str(error))
    if sensor.state is State.PROPOSED:
        return Finding("warning", f"{name} waits for its owner's yes")
    if sensor.offline:
        return Finding("warning", f"{name} is offline", "Check its power and its network.")
    if sensor.use is Use.TV and (home_assistant := settings.home_assistant()):
        try:
            return Finding("ok", f"{name} is {await home_assistant.state_of(sensor.address)}")
        except Trouble as error:
            mend = "Check Home Assistant's address and token, and the TV's entity id."
            return Finding("problem", f"{name} cannot be reached: {error}", mend)
    return Finding("ok", f"{name} is paired")
