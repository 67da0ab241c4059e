"""Settings of the whole install, from DOORSTEP_* variables or a file named .env in the data folder.

Each channel and optional part has a class of its own, beside its wiring.
"""

import os
from pathlib import Path
from typing import Self

from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import InputError


def data_folder() -> Path:
    return Path(os.environ.get("DOORSTEP_HOME") or "~/.doorstep").expanduser()


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DOORSTEP_", env_ignore_empty=True, extra="ignore")

    @classmethod
    def load(cls) -> Self:
        try:
            return cls(_env_file=data_folder() / ".env")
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
