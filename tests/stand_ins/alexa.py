"""Amazon's side of a skill: a certificate authority, the services that it calls, and an Echo."""

import asyncio
import base64
import json
import re
import uuid
from datetime import UTC, datetime, timedelta
from functools import cache
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import requests
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa

from bots.alexa.amazon import Amazon
from tests.stand_ins.loopback import Loopback

SKILL_ID = "amzn1.ask.skill.00000000-test"
CERTIFICATE_PATH = "/echo.api/echo-api-cert.pem"
REGION = "https://api.eu.amazonalexa.com"
CREDENTIALS = {"DOORSTEP_ALEXA_CLIENT_ID": "client", "DOORSTEP_ALEXA_CLIENT_SECRET": "secret"}


@cache
def signing_key(owner="Amazon"):
    return rsa.generate_private_key(65537, 2048)


class Authority:
    """A root and an intermediate."""

    def __init__(self):
        root_key, self._key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        self.root = _certificate("Root", root_key, "Root", root_key)
        self._middle = _certificate("Middle", self._key, "Root", root_key)

    def chain(self, host="echo-api.amazon.com", days=30):
        leaf = _certificate(host, signing_key(), "Middle", self._key, days, host)
        pem = serialization.Encoding.PEM
        return leaf.public_bytes(pem) + self._middle.public_bytes(pem)


def _certificate(name, key, issuer, issuer_key, days=365, host=None):
    now, signs = datetime.now(UTC), host is None
    builder = (
        x509.CertificateBuilder()
        .subject_name(x509.Name.from_rfc4514_string(f"CN={name}"))
        .issuer_name(x509.Name.from_rfc4514_string(f"CN={issuer}"))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=10))
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.BasicConstraints(signs, None), critical=True)
        .add_extension(x509.KeyUsage(True, *[False] * 4, signs, signs, False, False), critical=True)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False
        )
    )
    if host:
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    return builder.sign(issuer_key, hashes.SHA256())


def amazon_at(url, root):
    """Doorstep's real client, with every call sent to the stand-in and no other root trusted."""

    def send(method, address, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, f"{url}/{address.removeprefix('https://')}", **options)

    return Amazon([root], send)


def signed(body, key=None, url=f"https://s3.amazonaws.com{CERTIFICATE_PATH}"):
    signature = (key or signing_key()).sign(body, padding.PKCS1v15(), hashes.SHA256())
    return {"SignatureCertChainUrl": url, "Signature-256": base64.b64encode(signature).decode()}


class AmazonServices(Loopback):
    def __init__(self):
        self.authority = Authority()
        self.chain = self.authority.chain()
        self.calls, self.messages, self.reminders = [], [], {}
        self.permitted = True
        self.faults = []
        """Statuses for the next calls, or an event that a call waits for."""

    def client(self):
        return amazon_at(self.url, self.authority.root)

    async def handle(self, request):
        _, host, path = request.path.split("/", 2)
        self.calls.append((request.method, host, f"/{path}"))
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, int):
            return web.json_response({"message": "fault"}, status=fault)
        while fault and not fault.is_set():  # noqa: ASYNC110 - it is set from another thread
            await asyncio.sleep(0.005)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        match request.method, host, path.split("/"):
            case "GET", "s3.amazonaws.com", _ if f"/{path}" == CERTIFICATE_PATH:
                return web.Response(body=self.chain)
            case "POST", "api.amazon.com", ["auth", "O2", "token"]:
                return self._log_in(await request.post())
            case "POST", _, ["v1", "skillmessages", "users", user] if token == "messaging":
                assert isinstance((await request.json())["data"], dict)
                self.messages.append(user)
                return web.Response(status=202)
            case _, _, ["v1", "alerts", "reminders", *_] if not self.permitted:
                return web.json_response({"code": "UNAUTHORIZED"}, status=401)
            case "POST", _, ["v1", "alerts", "reminders"] if token == "in-session":
                return self._remind(await request.json())
            case "DELETE", _, ["v1", "alerts", "reminders", id] if token.endswith("-session"):
                return web.Response(status=200 if self.reminders.pop(id, None) else 404)
        return web.json_response({"message": "refused"}, status=403)

    def _log_in(self, form):
        wanted = ("client_credentials", "client", "secret", "alexa:skill_messaging")
        names = ("grant_type", "client_id", "client_secret", "scope")
        if tuple(map(form.get, names)) != wanted:
            return web.json_response({"error": "invalid_client"}, status=401)
        return web.json_response({"access_token": "messaging", "expires_in": 3600})

    def _remind(self, reminder):
        trigger, (content,) = reminder["trigger"], reminder["alertInfo"]["spokenInfo"]["content"]
        assert trigger["type"] == "SCHEDULED_ABSOLUTE"
        assert re.fullmatch(r"[\d-]{10}T[\d:]{8}(\.\d{3})?", trigger["scheduledTime"]), "no offset"
        assert re.fullmatch("[a-z]{2}-[A-Z]{2}", content["locale"])
        at = datetime.fromisoformat(trigger["scheduledTime"])
        id = str(uuid.uuid4())
        self.reminders[id] = (at.replace(tzinfo=ZoneInfo(trigger["timeZoneId"])), content["text"])
        return web.json_response({"alertToken": id, "status": "ON", "version": "1"}, status=201)


class Echo:
    """Speaks to a skill as Amazon would, and holds its answers to Amazon's rules."""

    def __init__(self, http, now, user="amzn1.ask.account.HOME", locale="en-IN"):
        self.http, self.now, self.user, self.locale = http, now, user, locale
        self.voice, self.region, self.skill_id = None, REGION, SKILL_ID
        self.attributes, self.listening, self.directives = {}, False, []

    def envelope(self, kind, **fields):
        in_session = not kind.startswith(("Messaging.", "AlexaSkillEvent."))
        who = {"application": {"applicationId": self.skill_id}, "user": {"userId": self.user}}
        system = who | {
            "device": {"deviceId": "kitchen", "supportedInterfaces": {}},
            "apiEndpoint": self.region,
            "apiAccessToken": "in-session" if in_session else "out-of-session",
            **({"person": {"personId": self.voice}} if self.voice else {}),
        }
        request = {
            "type": kind,
            "requestId": f"amzn1.echo-api.request.{uuid.uuid4()}",
            "timestamp": f"{self.now():%Y-%m-%dT%H:%M:%SZ}",
            **({"locale": self.locale} if in_session else {}),
        }
        session = who | {"new": not self.listening, "sessionId": "1", "attributes": self.attributes}
        return {
            "version": "1.0",
            "context": {"System": system, "Viewport": {"shape": "ONE_NOT_YET_INVENTED"}},
            "request": request | fields,
            **({"session": session} if in_session else {}),
        }

    def intent(self, intent, **slots):
        filled = {name: {"name": name, "value": value} for name, value in slots.items()}
        return self.envelope("IntentRequest", intent={"name": intent, "slots": filled})

    async def post(self, envelope, **signing):
        self.last, body = envelope, json.dumps(envelope).encode()
        return await self.http.post("/alexa", content=body, headers=signed(body, **signing))

    async def send(self, envelope):
        """What Alexa then says."""
        answer = await self.post(envelope)
        assert answer.status_code == 200, answer.text
        response = answer.json()["response"]
        self.listening = response.get("shouldEndSession") is False
        assert self.listening == ("reprompt" in response)
        self.attributes = answer.json().get("sessionAttributes", {}) if self.listening else {}
        self.directives = response.get("directives", [])
        if "outputSpeech" not in response:
            return ""
        assert envelope["request"]["type"] != "SessionEndedRequest", "nobody is there to hear it"
        ssml = response["outputSpeech"]["ssml"]
        speak = ElementTree.fromstring(ssml)
        assert speak.tag == "speak" and len(speak) == 0 and len(ssml) <= 8000
        return speak.text

    async def says(self, intent, **slots):
        return await self.send(self.intent(intent, **slots))

    async def event(self, kind, **fields):
        return await self.send(self.envelope(kind, **fields))

    async def hears_nothing(self):
        await self.event("SessionEndedRequest", reason="EXCEEDED_MAX_REPROMPTS")

    async def answers_permission(self, status):
        (asking,) = self.directives
        assert (asking["type"], asking["name"]) == ("Connections.SendRequest", "AskFor")
        (scope,) = asking["payload"]["permissionScopes"]
        assert scope["permissionScope"] == "alexa::alerts:reminders:skill:readwrite"
        result = {"payload": {"status": status}, "status": {"code": "200"}}
        return await self.event(
            "Connections.Response", name="AskFor", token=asking["token"], **result
        )
