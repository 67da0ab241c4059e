"""Who makes each kind of attachment. The bytes are made when they are sent, and never stored."""

from collections.abc import Callable
from typing import Any

from core.messages import Attachment, Audience, Document

MAKERS: dict[str, Callable[[Any, Audience], Document]] = {}


def make(attachment: Attachment, audience: Audience) -> Document:
    return MAKERS[attachment.kind](attachment.data, audience)
