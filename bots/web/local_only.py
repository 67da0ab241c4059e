"""Keeps a page that has no sign-in to this computer, and out of other sites' reach."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form's Origin would be "null"
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def keep_local(app: FastAPI) -> None:
    @app.middleware("http")
    async def from_our_own_page(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        ours = request.headers.get("origin") == f"http://{request.headers['host']}"
        if request.method not in ("GET", "HEAD") and not ours:
            return PlainTextResponse("This request did not come from Doorstep's own page.", 403)
        response = await proceed(request)
        response.headers.update(HEADERS)
        return response

    # Another site's name can be pointed at this computer, and would then be its own origin.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
