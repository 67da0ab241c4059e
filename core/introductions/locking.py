"""Private notes are locked away when a new phone or account is added to their owner's name.

A secretary can add one, by the roster or an invitation, so it proves nothing about who holds it.
Only a chat that the person had when they wrote the notes can unlock them.
"""

from msgspec.structs import replace

from core.cases import Input
from core.effects import Outcome, Tell
from core.introductions.profile import Locked, Profile
from core.jobs import Scene
from core.messages import Phrase
from core.people import LISTENING_CHANNELS, Address


class AddressesChanged(Input, frozen=True):
    pass


class Unlock(Input, frozen=True):
    sender: Address | None
    """None on a call or at the desk, which anyone acting as the person could use."""


def with_its_writer(me: Profile, scene: Scene) -> Profile:
    """Called before a note is added: the first one settles whose addresses count."""
    return me if me.notes or me.locked else replace(me, trusted=_addresses(me, scene))


def on_change(me: Profile, scene: Scene) -> Outcome:
    if not me.notes or set(_addresses(me, scene)) <= set(me.trusted):
        return Outcome(me)
    held = me.locked or Locked()
    locked = Locked((*held.notes, *me.notes), (*held.memories, *me.memories))
    me = replace(me, locked=locked, notes=(), memories=(), unreflected=(), reflect_at=None)
    # Counted as an erasure, so that a reflection under way cannot bring any of it back.
    me = replace(me, draft=None, erasures=me.erasures + 1)
    return Outcome(me, Tell(me.person, Phrase("intro.notes.locked"), silent=True))


def unlock(me: Profile, sender: Address | None, scene: Scene) -> Outcome:
    if me.locked is None:
        return Outcome(me, Tell(me.person, Phrase("intro.notes.not_locked")))
    if sender not in me.trusted:
        return Outcome(me, Tell(me.person, Phrase("intro.notes.locked")))
    notes, memories = (*me.locked.notes, *me.notes), (*me.locked.memories, *me.memories)
    me = replace(me, locked=None, notes=notes, memories=memories, trusted=_addresses(me, scene))
    return Outcome(me, Tell(me.person, Phrase("intro.notes.unlocked")))


def _addresses(me: Profile, scene: Scene) -> tuple[Address, ...]:
    known = scene.neighbourhood.people[me.person].addresses()
    return tuple(each for each in known if each.channel not in LISTENING_CHANNELS)
