"""A signed envelope: who sent it to whom, when, and the one typed thing that it says."""

import hashlib
from datetime import datetime, timedelta

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from core.introductions.slots import Slot
from core.introductions.wire import MOST_HOPS, Body, Route, Token

FRESH_FOR = timedelta(minutes=5)
_PURPOSE = b"doorstep introductions 1\n"


class Rejected(Exception):
    """Its text says why, and holds nothing of the envelope."""


class Envelope(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    sender: Token
    to: Token
    nonce: Token
    sent_at: Slot
    passed: Route = ()
    """From the sender back to whoever first said it."""
    onward: Route = ()
    """From the recipient on to whom it is for."""
    body: Body


class _Sealed(Struct, forbid_unknown_fields=True):
    envelope: str
    signature: str


class Identity:
    """A neighbourhood's key pair, derived from the install's one secret."""

    def __init__(self, secret: bytes, neighbourhood_id: str) -> None:
        seed = hashlib.blake2b(neighbourhood_id.encode(), key=secret, digest_size=32).digest()
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.key = self._private.public_key().public_bytes_raw().hex()

    def seal(self, envelope: Envelope) -> str:
        content = msgspec.json.encode(envelope)
        sealed = _Sealed(content.decode(), self._private.sign(_PURPOSE + content).hex())
        return msgspec.json.encode(sealed).decode()


def unseal(text: str, now: datetime) -> Envelope:
    """It was signed by its `sender` just now. Whether that is a peer is for the caller to check."""
    try:
        sealed = msgspec.json.decode(text, type=_Sealed)
        envelope = msgspec.json.decode(sealed.envelope, type=Envelope)
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(envelope.sender))
        key.verify(bytes.fromhex(sealed.signature), _PURPOSE + sealed.envelope.encode())
    except (msgspec.MsgspecError, ValueError, InvalidSignature):
        raise Rejected("it is not a signed envelope") from None
    if abs(now - envelope.sent_at) > FRESH_FOR:
        raise Rejected("it is too old, or one of the two clocks is wrong")
    if len(envelope.passed) + 1 + len(envelope.onward) > MOST_HOPS:
        raise Rejected("it would travel too far")
    return envelope
