import hmac

import msgspec
from fastapi import APIRouter, Request, Response
from telegram.error import TelegramError

from bots.telegram.receiver import Receiver

PATH = "/telegram"


def secret_for(token: str) -> str:
    """Known only to whoever has the bot's token, and the same after every restart."""
    return hmac.new(token.encode(), b"webhook", "sha256").hexdigest()


def routes(receiver: Receiver, secret: str) -> APIRouter:
    router = APIRouter()

    @router.post(PATH)
    async def update(request: Request) -> Response:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not hmac.compare_digest(given.encode(), secret.encode()):
            return Response(status_code=403)
        try:
            data = msgspec.json.decode(await request.body())
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return Response("This is not JSON.", 400)
        try:
            await receiver.take([data])
        except TelegramError:
            return Response(status_code=503)
        return Response()

    return router
