"""A neighbourhood's delivery settings."""

from datetime import time
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from core.neighbourhoods import Policy

Minutes = Annotated[int, Meta(ge=1, le=240)]


class DeliveryPolicy(Policy, frozen=True):
    section: ClassVar[str] = "deliveries"

    map: str | None = None
    """The path of an OpenStreetMap extract."""
    router: Literal["embedded", "amazon"] = "embedded"
    poll_minutes: Minutes = 5
    stale_hours: Annotated[int, Meta(ge=1)] = 24
    confirm_at: time = time(18)
    """When drivers are asked, the evening before."""
    patience_minutes: Minutes = 15
    """For a decision when time is short, and for a driver to set off."""
    moved_minutes: Minutes = 5
    """A recipient hears of a new time that differs by this much."""
