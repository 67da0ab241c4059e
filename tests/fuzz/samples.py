"""Requests that work, for `routes.py` to spoil. Each is an address and its fields."""

import base64
import re
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from bots.web.desk.routes import ROUTES
from core import ids
from tests.fuzz import stage
from tests.stand_ins import telegram

MOST_PAGES = 60
SHEET = base64.urlsafe_b64encode(b"name,phone\nTara,9876543299").decode()


def from_platforms(on):
    me, now = stage.SECRETARY_ON_TELEGRAM, on.service.now().isoformat()
    said = on.telegram.message(me, "I'll pay tomorrow")
    reply = on.telegram.message(me, "/list", telegram.GROUP, reply_to_message=said)
    updates = [{"message": said}, {"message": reply}, {"edited_message": said}]
    updates += [{"callback_query": on.telegram.button_press(me, "x")}]
    spoken = [
        on.echo.intent("InOwnWords", words="remind me to call Ravi at 7"),
        on.echo.intent("Choice", number="1"),
        on.echo.intent("Time", time="EV", date="2027-W10"),
        on.echo.envelope("Connections.Response", token="{}", payload={"status": "ACCEPTED"}),
    ]
    text = {"MessageSid": f"SM{now}", "From": "whatsapp:+919876543210", "ProfileName": "Ravi"}
    call = {"CallSid": "CA1", "From": "+919876543201", "call": "CA1", "step": "0"}
    return [
        *from_a_peer(on),
        *(("/telegram", on.telegram.update(**each)) for each in updates),
        *(("/alexa", each) for each in spoken),
        ("/sensors/webhook/porch", {"id": now, "at": now, "event": "offline", "track": ""}),
        ("/sensors/home-assistant/door", {"at": now, "from": "off", "to": "on"}),
        *(("/sensors/ring", on.ring.event(each)) for each in ("motion_detected", "device_added")),
        ("/sensors/ring/token", {"code": "1"}),
        ("/sensors/ring/link", {"time": "1", "nonce": "1"}),
        *(("/twilio/messages", text | {name: "/list"}) for name in ("Body", "ButtonPayload")),
        ("/twilio/messages/status", text | {"MessageStatus": "failed", "To": "", "ErrorCode": ""}),
        ("/twilio/calls", call),
        *(("/twilio/calls/turn", call | {name: "1"}) for name in ("Digits", "SpeechResult")),
        ("/twilio/calls/status", call | {"CallStatus": "completed"}),
    ]


def from_a_peer(on):
    """An envelope stands open in its request, to be sealed once it has been spoilt."""
    now = on.service.now()
    at = (now + timedelta(days=2)).replace(hour=6, minute=0, second=0, microsecond=0).isoformat()
    person = {"name": "Tara", "place": "Lake View", "line": "I am a tailor"}
    bodies = [
        {"type": "Seek", "who": "1", "need": "a maths tutor", "slots": [at]},
        {"type": "Fit", "who": "1", **person, "reply": {"type": "Accept", "slot": at}},
        {"type": "Propose", **person, "venue": "the hall", "at": at, "answer_by": at},
        {"type": "Yes", "at": at, "round": 0, "both": True, "phone": "+919876543299"},
        {"type": "Move", "at": at, "round": 1},
        {"type": "CallOff"},
    ]
    for body in bodies:
        envelope = {"sender": on.peer.key, "to": on.key, "nonce": ids.new_secret()}
        envelope |= {"sent_at": now.isoformat(), "passed": ["1"], "onward": []}
        text = envelope | {"body": body | {"thread": f"{now:%M%S}"}}
        message = {"messageId": "1", "role": "user", "parts": [{"kind": "text", "text": text}]}
        call = {"jsonrpc": "2.0", "id": 1, "method": "message/send"}
        yield "/a2a/", call | {"params": {"message": message}}


def from_the_desk(browser):
    """Every link and form that a secretary can come to."""
    waiting, found = [route.path for route in ROUTES if route.menu], []
    for page in waiting:
        html = browser.get(page).text
        for link in map(unescape, re.findall(r'(?:href|src)="(/desk/(?!static)[^"#]*)', html)):
            found.append((path := urlsplit(link).path, dict(parse_qsl(urlsplit(link).query))))
            if link not in waiting and "/cases/" in path and len(waiting) < MOST_PAGES:
                waiting.append(link)
        if page == "/desk/people":
            waiting += re.findall(r'href="(/desk/person[^"]*)', html)[:3]
        for action, form in re.findall(r'(?s)<form[^>]*action="([^"#]*)(.*?)</form>', html):
            found.append((action, _filled_in(form)))
    return [*found, ("/desk/people/import", {"sheet": SHEET, "approved": ""})]


def _filled_in(form):
    fields = {}
    for tag, inside in re.findall(
        r"(?s)<((?:input|button|select|textarea)[^>]*)>(?=(.{0,300}))", form
    ):
        if name := re.search(r'name="([^"]*)"', tag):
            value = re.search(r'value="([^"]*)"', inside if tag.startswith("select") else tag)
            usual = "Tara" if "required" in tag else ""
            fields[name[1]] = (unescape(value[1]) if value else "") or usual
    return fields
