"""Twilio's Messages, Calls and Content APIs, holding requests to the rules in Twilio's manual."""

import base64
import hashlib
import hmac
import json
import re
from collections import deque
from datetime import UTC, datetime
from email.utils import format_datetime
from itertools import count
from urllib.parse import parse_qsl

from aiohttp import web

from tests.stand_ins.loopback import Loopback

ACCOUNT, TOKEN, NUMBER = "AC" + "1" * 32, "stand-in-token", "+14155550100"
ROOT = f"/2010-04-01/Accounts/{ACCOUNT}/"
FIELDS = {
    "Messages": "To From Body ContentSid ContentVariables StatusCallback ValidityPeriod",
    "Calls": "To From Url StatusCallback Timeout TimeLimit "
    "MachineDetection MachineDetectionTimeout",
}
VARIABLE = re.compile(r"\{\{(\w+)\}\}")


def signature(url, fields, secret=TOKEN, digest=hashlib.sha1):
    signed = url.partition("#")[0] + "".join(name + fields[name] for name in sorted(fields))
    return base64.b64encode(hmac.digest(secret.encode(), signed.encode(), digest)).decode()


def length(text):
    return len(text.encode("utf-16-le")) // 2


class Refusal(Exception):
    def __init__(self, status, code):
        self.status, self.code = status, code


class Twilio(Loopback):
    def __init__(self):
        self.messages, self.calls, self.contents, self.media = [], [], {}, {}
        self.broken_rules = []
        self.faults = deque()
        """What the next sends meet: a Refusal, "drop" before it is taken, "lose" after, or a
        coroutine function to run on it before the answer goes back."""
        self.in_session = set()
        self.refusing = {}
        """An error code for each `To` that is refused."""
        self.content_works = True
        self.balance = "42.10"
        self.number = {"sid": "PN" + "2" * 32, "account_sid": ACCOUNT, "phone_number": NUMBER}
        self._serial = count(1)

    @property
    def environment(self):
        return {
            "DOORSTEP_TWILIO_ACCOUNT_SID": ACCOUNT,
            "DOORSTEP_TWILIO_AUTH_TOKEN": TOKEN,
            "DOORSTEP_TWILIO_NUMBER": NUMBER,
            "DOORSTEP_TWILIO_API_URL": self.url,
        }

    def new_sid(self, kind):
        return f"{kind}{next(self._serial):032x}"

    def approve_templates(self):
        for content in self.contents.values():
            if content["approval_requests"]["status"] == "received":
                content["approval_requests"]["status"] = "approved"

    async def handle(self, request):
        expected = "Basic " + base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode()
        try:
            if request.headers.get("Authorization") != expected:
                raise Refusal(401, 20003)
            if request.path in self.media:
                found = self.media[request.path]
                if isinstance(found, str):
                    return web.Response(status=307, headers={"Location": found})
                return web.Response(body=found)
            answer = await self._answer(request)
            if answer is None:
                return web.Response(status=204)
            return web.json_response(answer, status=201 if request.method == "POST" else 200)
        except Refusal as refusal:
            body = {"code": refusal.code, "message": "refused", "status": refusal.status}
            return web.json_response(body, status=refusal.status)

    async def _answer(self, request):
        path = request.path.removeprefix(ROOT).removesuffix(".json").strip("/").split("/")
        if path[0] == "v1":
            return self._content(path[1:], await request.json() if request.can_read_body else None)
        form = dict(parse_qsl(await request.text(), keep_blank_values=True))
        made = {"Messages": self.messages, "Calls": self.calls}.get(path[0])
        match request.method, path:
            case "POST", [("Messages" | "Calls") as kind]:
                return await self._create(request, kind, form, made)
            case "GET", [("Messages" | "Calls") as kind]:
                found = [each for each in reversed(made) if each["to"] == request.query["To"]]
                return {kind.lower(): found, "next_page_uri": None}
            case "GET", ["Messages" | "Calls", sid]:
                return next(each for each in made if each["sid"] == sid)
            case "DELETE", ["Recordings", sid] if self.media.pop(
                f"{ROOT}Recordings/{sid}.mp3", None
            ):
                return None
            case "GET", ["Balance"]:
                return {"balance": self.balance, "currency": "USD"}
            case "GET", ["IncomingPhoneNumbers"]:
                found = [self.number] * (request.query["PhoneNumber"] == NUMBER)
                return {"incoming_phone_numbers": found, "next_page_uri": None}
            case "POST", ["IncomingPhoneNumbers", _]:
                for name, value in form.items():
                    self.number[re.sub("(?<=.)([A-Z])", r"_\1", name).lower()] = value
                return self.number
        raise Refusal(404, 20404)

    async def _create(self, request, kind, form, made):
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, Refusal):
            raise fault
        self._require(set(form) <= set(FIELDS[kind].split()), f"unknown fields in {set(form)}")
        self._require(
            form["From"] == form["To"].partition("+")[0].partition("US.")[0] + NUMBER, "From"
        )
        if code := self.refusing.get(form["To"]):
            raise Refusal(400, code)
        resource = {
            "sid": self.new_sid("SM" if kind == "Messages" else "CA"),
            "to": form["To"],
            "status": "delivered" if kind == "Messages" else "completed",
            "date_created": format_datetime(datetime.now(UTC)),
            "form": form,
            **(self._message(form) if kind == "Messages" else {}),
        }
        if fault != "drop":
            made.append(resource)
        if callable(fault):
            await fault(resource)
        elif fault:
            request.transport.abort()
        return resource

    def _message(self, form):
        self._require(1 <= int(form["ValidityPeriod"]) <= 36000, "ValidityPeriod")
        self._require(("Body" in form) != ("ContentSid" in form), "one of Body and ContentSid")
        content = self.contents.get(form.get("ContentSid"))
        if "ContentSid" in form and content is None:
            raise Refusal(400, 21655)
        approved = content and content["approval_requests"]["status"] == "approved"
        if form["To"].startswith("whatsapp:") and not approved:
            self._require(form["To"] in self.in_session, "free text outside the 24 hours")
        if content is None:
            self._require(0 < length(form["Body"]) <= 1600, "Body's length")
            return {"body": form["Body"], "buttons": {}, "kind": "text"}

        values = json.loads(form["ContentVariables"])
        self._require(set(values) == set(content["variables"]), "a variable is left to its sample")
        for value in values.values():
            self._require(
                value and not re.search(r"[\n\t]| {5}|\{\{", value), f"variable {value!r}"
            )

        def fill(text, longest):
            filled = VARIABLE.sub(lambda found: values[found[1]], text)
            self._require(0 < length(filled) <= longest, f"{filled!r} is over {longest}")
            return filled

        ((kind, shape),) = content["types"].items()
        buttons = [(fill(a["title"], 20), fill(a["id"], 200)) for a in shape.get("actions", ())]
        self._require(
            len(dict(buttons)) == len(buttons) <= (10 if approved else 3), "quick replies"
        )
        for row in shape.get("items", ()):
            fill(row["item"], 24), fill(shape["button"], 20)
            buttons.append((fill(row["description"], 72), fill(row["id"], 200)))
        self._require(len(buttons) <= 10, "too many rows")
        return {"body": fill(shape["body"], 1024), "buttons": dict(buttons), "kind": kind}

    def _content(self, path, given):
        if not self.content_works:
            raise Refusal(403, 20403)
        match path:
            case ["ContentAndApprovals"]:
                listed = list(self.contents.values())
                return {"contents": listed, "meta": {"key": "contents", "next_page_url": None}}
            case ["Content"]:
                used = set(VARIABLE.findall(json.dumps(given["types"])))
                self._require(used == set(given["variables"]), "a sample for each variable")
                self._require(given["language"] and len(given["types"]) == 1, "language and type")
                sid, approval = self.new_sid("HX"), {"status": "unsubmitted"}
                self.contents[sid] = {**given, "sid": sid, "approval_requests": approval}
                return self.contents[sid]
            case ["Content", sid, "ApprovalRequests", "whatsapp"]:
                ((kind, shape),) = self.contents[sid]["types"].items()
                self._require(kind != "twilio/list-picker", "a list cannot be approved")
                self._require(not re.search(r"^\{\{|\}\}$", shape["body"]), "a variable at an end")
                titles = "".join(action["title"] for action in shape.get("actions", ()))
                self._require("{{" not in titles, "a variable in an approved title")
                self._require(re.fullmatch("[a-z0-9_]+", given["name"]), "the template's name")
                self.contents[sid]["approval_requests"] = {**given, "status": "received"}
                return self.contents[sid]["approval_requests"]
        raise Refusal(404, 20404)

    def _require(self, holds, rule):
        if not holds:
            self.broken_rules.append(rule)
            raise Refusal(400, 21656)
