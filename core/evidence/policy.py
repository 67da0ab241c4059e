from typing import Annotated, ClassVar

from msgspec import Meta

from core.neighbourhoods import Policy

Minutes = Annotated[int, Meta(ge=0, le=720)]


class EvidenceRules(Policy, frozen=True):
    section: ClassVar[str] = "evidence"

    keep_days: Annotated[int, Meta(ge=1, le=3650)] = 30
    minutes_early: Minutes = 120
    """How long before a promise's time its sensor starts to count."""
    minutes_late: Minutes = 60
