"""Where the sensors' providers are, which models look at footage, and each device's secret."""

import hmac
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Self

from pydantic import AnyUrl, FilePath, HttpUrl, Secret, SecretStr, UrlConstraints

from core import ids
from core.errors import InputError
from core.evidence.sensor import Provider
from doorstep.settings import FromEnvironment, data_folder

Broker = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["mqtt", "mqtts"], host_required=True)]


class SensorSettings(FromEnvironment):
    sensor_key: SecretStr | None = None
    ring_hmac_key: SecretStr | None = None
    home_assistant_url: HttpUrl | None = None
    home_assistant_token: SecretStr | None = None
    frigate_mqtt_url: Secret[Broker] | None = None
    frigate_topic: str = "frigate"
    frigate_url: HttpUrl | None = None
    bee_url: HttpUrl | None = None
    vision_model: FilePath | None = None
    pose_model: FilePath | None = None

    def with_extras(self) -> Self:
        """Raises InputError if something is switched on and its extra is not installed."""
        for name, module, extra in (
            ("frigate_mqtt_url", "aiomqtt", "frigate"),
            ("vision_model", "onnxruntime", "vision"),
            ("pose_model", "onnxruntime", "vision"),
        ):
            if getattr(self, name) and not find_spec(module):
                raise InputError(
                    f"DOORSTEP_{name.upper()} needs an extra: in Doorstep's folder, "
                    f"run `uv pip install -e '.[{extra}]'`."
                )
        return self

    def lacking_for(self, provider: Provider, is_tv: bool) -> list[str]:
        needs = {
            Provider.RING: ["ring_hmac_key"],
            Provider.FRIGATE: ["frigate_mqtt_url"],
            Provider.BEE: ["bee_url"],
            Provider.HOME_ASSISTANT: ["home_assistant_url", "home_assistant_token"] * is_tv,
        }
        return [f"DOORSTEP_{n.upper()}" for n in needs.get(provider, ()) if not getattr(self, n)]

    def secret_of(self, provider: Provider, address: str) -> str:
        """Worked out from the install's key each time, so that the database never holds it."""
        key = self.sensor_key.get_secret_value() if self.sensor_key else _own_key()
        return hmac.new(key.encode(), f"{provider}:{address}".encode(), "sha256").hexdigest()


def _own_key() -> str:
    file = data_folder() / "sensors.key"
    if not file.exists():
        draft = Path(f"{file}.{ids.new_secret()}")
        draft.touch(0o600)
        draft.write_text(ids.new_secret() + ids.new_secret())
        with suppress(FileExistsError):  # another process was first
            file.hardlink_to(draft)
        draft.unlink()
    if not (key := file.read_text().strip()):
        raise InputError(f"{file} is empty. Restore it, or delete it and add the sensors again.")
    return key
