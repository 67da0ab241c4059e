from datetime import datetime, timedelta

from core.effects import Invite

INVITATION_LASTS = timedelta(days=14)


def invitation(person_id: str, secret: str, now: datetime) -> Invite:
    """`secret` is hexadecimal, which suits every platform's links."""
    return Invite(person_id, secret, now + INVITATION_LASTS)
