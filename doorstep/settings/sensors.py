"""Where the sensors' providers are, which models look at footage, and each device's secret."""

import hmac
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AnyUrl, DirectoryPath, FilePath, HttpUrl, Secret, SecretStr, UrlConstraints

from core import ids
from core.errors import InputError, NeedsExtra
from core.evidence.sensor import Provider, Sensor
from doorstep.settings import FromEnvironment, Settings, data_folder

if TYPE_CHECKING:
    from adapters.sensors.home_assistant import HomeAssistant

Broker = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["mqtt", "mqtts"], host_required=True)]


class SensorSettings(FromEnvironment):
    sensor_key: SecretStr | None = None
    ring_client_id: str | None = None
    ring_client_secret: SecretStr | None = None
    ring_hmac_key: SecretStr | None = None
    ring_api_url: HttpUrl | None = None
    home_assistant_url: HttpUrl | None = None
    home_assistant_token: SecretStr | None = None
    frigate_mqtt_url: Secret[Broker] | None = None
    frigate_topic: str = "frigate"
    frigate_url: HttpUrl | None = None
    bee_url: HttpUrl | None = None
    vision_model: FilePath | None = None
    pose_model: DirectoryPath | None = None

    def with_extras(self) -> Self:
        """Raises InputError if something is switched on and its extra is not installed."""
        for name, module, extra in (
            ("frigate_mqtt_url", "aiomqtt", "frigate"),
            ("vision_model", "onnxruntime", "vision"),
            ("pose_model", "ai_edge_litert", "vision"),
        ):
            if getattr(self, name) and not find_spec(module):
                raise NeedsExtra(f"DOORSTEP_{name.upper()}", extra)
        return self

    def lacking_for(self, provider: Provider, is_tv: bool) -> list[str]:
        needs = {
            Provider.RING: ["ring_client_id", "ring_client_secret", "ring_hmac_key"],
            Provider.FRIGATE: ["frigate_mqtt_url"],
            Provider.BEE: ["bee_url"],
            Provider.HOME_ASSISTANT: ["home_assistant_url", "home_assistant_token"] * is_tv,
        }
        return [f"DOORSTEP_{n.upper()}" for n in needs.get(provider, ()) if not getattr(self, n)]

    def has_ring(self) -> bool:
        return not self.lacking_for(Provider.RING, False)

    def home_assistant(self) -> "HomeAssistant | None":
        if self.home_assistant_url is None or self.home_assistant_token is None:
            return None
        from adapters.sensors.home_assistant import HomeAssistant

        token = self.home_assistant_token.get_secret_value()
        return HomeAssistant(str(self.home_assistant_url), token)

    def new_secret(self, provider: Provider, address: str) -> str:
        """Worked out from the install's key each time, so that the database never holds it."""
        if not self._key():
            _make_key()
        return self._secret(provider, address)

    def secret_of(self, sensor: Sensor) -> str:
        """Raises InputError unless this machine has the key with which the sensor was added."""
        secret = self._secret(sensor.provider, sensor.address)
        if ids.keyed_id(secret) != sensor.secret_digest:
            raise InputError(
                "This machine lacks the key with which the sensors were added. Set "
                "DOORSTEP_SENSOR_KEY to it on every machine, or restore sensors.key. If it is "
                "lost, remove the sensors and add them again."
            )
        return secret

    def _secret(self, provider: Provider, address: str) -> str:
        return hmac.new(
            self._key().encode(), f"{provider}:{address}".encode(), "sha256"
        ).hexdigest()

    def _key(self) -> str:
        if self.sensor_key:
            return self.sensor_key.get_secret_value()
        return _key_file().read_text().strip() if _key_file().exists() else ""


def _key_file() -> Path:
    return data_folder() / "sensors.key"


def _make_key() -> None:
    if not Settings.load().database().startswith("sqlite"):
        raise InputError(
            "Machines that share a database need one key for their sensors. Set "
            "DOORSTEP_SENSOR_KEY on each to the same value, such as from `openssl rand -hex 32`."
        )
    draft = Path(f"{_key_file()}.{ids.new_secret()}")
    draft.touch(0o600)
    draft.write_text(ids.new_secret() + ids.new_secret())
    with suppress(FileExistsError):  # another process was first
        _key_file().hardlink_to(draft)
    draft.unlink()
    if not _key_file().read_text().strip():
        raise InputError(f"{_key_file()} is empty. Restore it, or delete it.")
