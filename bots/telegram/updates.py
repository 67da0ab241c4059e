"""The parts of an update that Doorstep uses, and the turn that they make."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct, field

from bots.bodies import Body, bodies_of
from core.people import Address
from core.questions import read_button
from core.turns import Added, File, GroupMoved, Line, Quote, Tap, Turn, Words

NAME = "telegram"
KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
ADMINS = ("creator", "administrator")
GONE = ("left", "kicked")
_FOR_A_BOT = re.compile(r"(/\w+)@(\w+)")


class User(Struct):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""


class Me(Struct):
    id: int
    username: str = ""
    can_read_all_group_messages: bool = False
    can_join_groups: bool = True


class Chat(Struct):
    id: int
    type: str = "private"
    title: str = ""


class Media(Struct):
    file_id: str
    file_name: str = ""
    mime_type: str = ""
    file_size: int | None = None


class Key(Struct):
    callback_data: str = ""


class Keyboard(Struct):
    inline_keyboard: list[list[Key]] = []


class Message(Struct):
    message_id: int
    date: int
    chat: Chat
    sender: User | None = field(default=None, name="from")
    sender_chat: Chat | None = None
    text: str = ""
    caption: str = ""
    rich_message: Any = None
    reply_to_message: "Message | None" = None
    reply_markup: Keyboard | None = None
    forward_origin: Any = None
    forum_topic_created: Any = None
    document: Media | None = None
    voice: Media | None = None
    video: Media | None = None
    audio: Media | None = None
    photo: list[Media] = []
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None


class CallbackQuery(Struct):
    id: str
    sender: User = field(name="from")
    data: str = ""


class Standing(Struct):
    status: str


class Membership(Struct):
    chat: Chat
    old_chat_member: Standing
    new_chat_member: Standing
    sender: User = field(name="from")


class Update(Struct):
    update_id: int
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: Membership | None = None


def read_update(data: object) -> Update | None:
    try:
        return msgspec.convert(data, Update)
    except (msgspec.ValidationError, RecursionError):
        return None


def address(chat_id: int) -> Address:
    return Address(NAME, str(chat_id))


def turns_of(update: Update, me: Me, now: datetime) -> list[Turn]:
    key = f"{NAME}:{me.id}:{update.update_id}"
    if message := update.message or update.edited_message:
        return _from_message(key, message, update.message is None, me, now)
    if query := update.callback_query:
        sender = address(query.sender.id)
        return [Turn(key=key, sender=sender, at=now, body=Tap(query.data), line=Line.REFUSALS)]
    change = update.my_chat_member
    if change and change.chat.type in ("group", "supergroup"):
        status = change.new_chat_member.status
        if change.old_chat_member.status in GONE and status not in GONE:
            added = Turn(
                key=key,
                sender=address(change.sender.id),
                at=now,
                body=Added(hears_all=me.can_read_all_group_messages or status in ADMINS),
                group=address(change.chat.id),
                group_title=change.chat.title,
            )
            return [added]
    return []


def _from_message(key: str, message: Message, edited: bool, me: Me, now: datetime) -> list[Turn]:
    chat, user = message.chat, message.sender
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old, new = message.migrate_from_chat_id or chat.id, message.migrate_to_chat_id or chat.id
        return [Turn(key=key, sender=address(old), at=now, body=GroupMoved(address(new)))]
    # An anonymous admin or a channel posts with a dummy `from`, which is nobody.
    if user is None or user.is_bot or message.sender_chat:
        return []
    in_group = chat.type != "private"
    return [
        Turn(
            key=f"{key}:{number}" if number else key,
            sender=address(user.id),
            at=datetime.fromtimestamp(message.date, UTC) if 0 < message.date < 2**33 else now,
            body=body,
            group=address(chat.id) if in_group else None,
            group_title=chat.title,
            sender_name=f"{user.first_name} {user.last_name}".strip(),
            ref=str(message.message_id),
            about=_case_replied_to(message, me),
        )
        for number, body in enumerate(_bodies(message, edited, in_group, me))
    ]


def _bodies(message: Message, edited: bool, in_group: bool, me: Me) -> list[Body]:
    # The file was taken the first time, so of an edit only the caption is new.
    text, file = _text(message), None if edited else _file(message, in_group)
    if text.startswith("/") and (named := _FOR_A_BOT.match(text)):
        if named[2].casefold() != me.username.casefold():
            return []
        text = named[1] + text[named.end() :]
    quote = None
    # In a forum, every message "replies" to the one that opened its topic.
    if (original := message.reply_to_message) and not original.forum_topic_created:
        author = original.sender if not original.sender_chat else None
        quote = Quote(
            _text(original),
            address(author.id) if author and not author.is_bot else None,
            str(original.message_id),
        )
    words = Words(text, quote=quote, edited=edited, forwarded=message.forward_origin is not None)
    return bodies_of(words, [file] if file else [], in_private=not in_group)


def _text(message: Message) -> str:
    return message.text or message.caption or _plain(message.rich_message).strip()


def _plain(rich: object) -> str:
    """A rich message has no `text` of its own, only blocks, which nest."""
    if isinstance(rich, list):
        return "".join(map(_plain, rich))
    if isinstance(rich, dict):
        inner = [*rich.get("blocks", ()), *rich.get("items", ())]
        return _plain(rich.get("text")) + "".join(f"{_plain(each).strip()}\n" for each in inner)
    return rich if isinstance(rich, str) else ""


def _file(message: Message, in_group: bool) -> File | None:
    if message.photo:
        largest = message.photo[-1]
        return File(largest.file_id, "", "image/jpeg", largest.file_size)
    speech, clip = message.voice or message.audio, None if in_group else message.video
    if media := speech or clip or message.document:
        media_type = media.mime_type or ("audio/ogg" if speech else "video/mp4" if clip else "")
        return File(media.file_id, media.file_name, media_type, media.file_size)
    return None


def _case_replied_to(message: Message, me: Me) -> str | None:
    """A reply to one of our messages is about the case that its buttons belong to."""
    original = message.reply_to_message
    if original and original.reply_markup and original.sender and original.sender.id == me.id:
        for row in original.reply_markup.inline_keyboard:
            if row and (press := read_button(row[0].callback_data)):
                return press.case_id
    return None
