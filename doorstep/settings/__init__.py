"""Settings of the whole install, from DOORSTEP_* variables or a file named .env in the data folder.

Each channel and optional part has a class of its own, beside its wiring. What neither of those
gives is taken from the secret that DOORSTEP_AWS_SECRET names.
"""

import os
from pathlib import Path
from typing import Self

from dotenv import dotenv_values, set_key
from pydantic import SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from adapters.aws.secret import settings_in
from adapters.text import NOT_TEXT, encoding_of
from core.errors import InputError

SECRET = "DOORSTEP_AWS_SECRET"


def data_folder() -> Path:
    return Path(os.environ.get("DOORSTEP_HOME") or "~/.doorstep").expanduser()


def env_file() -> Path:
    return data_folder() / ".env"


def encoding_in(file: Path) -> str:
    """PowerShell writes UTF-16."""
    content = file.read_bytes() if file.is_file() else b""
    try:
        content.decode(encoding := encoding_of(content))
    except UnicodeError:
        raise InputError(f"{file}: {NOT_TEXT}") from None
    return encoding


def _secret() -> str | None:
    file = env_file()
    return os.environ.get(SECRET) or dotenv_values(file, encoding=encoding_in(file)).get(SECRET)


def save_setting(name: str, value: str) -> None:
    if secret := _secret():
        # Other machines would not see this one's file, and a container's is lost with it.
        raise InputError(f"Nothing was saved. Put {name} in the secret {secret}, and restart.")
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    set_key(env_file(), name, value, encoding=encoding_in(env_file()))


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DOORSTEP_", env_ignore_empty=True, extra="ignore")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        sources = init_settings, env_settings, dotenv_settings
        if not (secret := _secret()):
            return sources
        # The library's own source for Secrets Manager would call AWS at every load.
        from_secret = EnvSettingsSource(settings_cls)
        from_secret.env_vars = {name.lower(): value for name, value in settings_in(secret).items()}
        return *sources, from_secret

    @classmethod
    def load(cls) -> Self:
        try:
            return cls(_env_file=env_file(), _env_file_encoding=encoding_in(env_file()))
        except ValidationError as error:
            prefix = cls.model_config["env_prefix"]
            problems = (
                f"{prefix}{'_'.join(map(str, each['loc'])).upper()}: {each['msg']}"
                for each in error.errors()
            )
            raise InputError("; ".join(problems)) from None


class Settings(FromEnvironment):
    database_url: SecretStr | None = None
    public_url: str | None = None

    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{data_folder() / 'doorstep.db'}"

    def public(self, path: str) -> str:
        if not self.public_url:
            raise InputError(
                "Set DOORSTEP_PUBLIC_URL to the address at which this install is reached."
            )
        return self.public_url.rstrip("/") + path
