"""The four addresses that a Ring app registers."""

import logging
from html import escape
from urllib.parse import parse_qs
from zoneinfo import ZoneInfo

import msgspec
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse

from adapters.sensors.ring import events
from adapters.sensors.ring.api import Rejected
from adapters.sensors.ring.events import FromAccount, FromDevice
from adapters.sensors.webhooks import is_same, signature_of
from bots.phrases.book import languages
from bots.phrases.wording import Wording
from core import ids
from core.effects import Notice, Send
from core.errors import InputError
from core.evidence.ring_link import account_tag
from core.evidence.sensor import Provider
from core.messages import Audience, Phrase
from core.ports.channels import Refused, Trouble
from doorstep.channels.connection import Wiring
from doorstep.channels.sensors.signals import Signals, refusal
from doorstep.sensors.ring import Ring

log = logging.getLogger(__name__)

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "frame-ancestors 'none'",
}
_PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>
<main style="font: 1.2rem/1.5 system-ui; max-width: 30rem; margin: 3rem auto; padding: 0 1rem">
<h1>{title}</h1><p>{text}</p>
<p style="font: bold 2rem monospace; user-select: all">{command}</p></main></html>"""


class _Authorised(msgspec.Struct):
    code: str


def routes(wiring: Wiring, signals: Signals, ring: Ring) -> APIRouter:
    router, store, clock = APIRouter(prefix="/ring"), wiring.install.store, signals.clock

    @router.post("/token")
    async def token_exchange(request: Request) -> JSONResponse:
        if not (code := _code_in(await request.body())):
            return refusal(400, "There is no code.")
        try:
            await ring.linking.take_grant(code)
        except Rejected:
            return refusal(400, "Ring does not know this code.")
        except (Refused, Trouble) as why:
            log.warning("Ring's code could not be exchanged: %s", why)
            return refusal(503, f"{why}.")
        return JSONResponse({"ok": True})

    @router.get("/link")
    async def account_link(request: Request, time: str = "", nonce: str = "") -> HTMLResponse:
        if code := await ring.linking.code_for(time, nonce):
            return page(request, "send_code", f"/ring {code}")
        return page(request, "run_out", status=410)

    @router.get("/home")
    async def homepage(request: Request) -> HTMLResponse:
        return page(request, "home")

    def page(request: Request, key: str, command: str = "", status: int = 200) -> HTMLResponse:
        wanted = request.headers.get("Accept-Language", "")[:2]
        language = wanted if wanted in languages() else "en"
        say = Wording(Audience(language, ZoneInfo("UTC")), clock())
        title, text = (escape(say(Phrase(f"ring.page.{each}"))) for each in ("title", key))
        html = _PAGE.format(language=language, title=title, text=text, command=command)
        return HTMLResponse(html, status, _HEADERS)

    @router.post("")
    async def webhook(request: Request) -> JSONResponse:
        body = await request.body()
        if not is_same(signature_of(ring.hmac_key, body), request.headers.get("X-Signature")):
            return refusal(401, "The signature does not match.")
        try:
            sent = events.read(body, clock())
        except InputError as error:  # Ring switches off a webhook that keeps refusing
            log.warning("an event from Ring was dropped: %s", error)
            sent = None
        match sent:
            case FromDevice(device, report):
                await signals.report(Provider.RING, device, report)
            case FromAccount(account, id, news):
                links = await store.run(lambda: store.tagged_anywhere(account_tag(account)))
                key = f"ring:{ids.keyed_id(id)}"
                await wiring.submit([Notice(key, home, [Send(f.id, news)]) for home, f in links])
        return JSONResponse({"ok": True})

    return router


def _code_in(body: bytes) -> str:
    """Ring's pages do not say whether it comes as JSON or as a form."""
    try:
        return msgspec.json.decode(body, type=_Authorised).code
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return parse_qs(body.decode(errors="replace")).get("code", [""])[0]
