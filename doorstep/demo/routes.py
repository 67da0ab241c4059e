"""The demo's addresses: one page, and a form post for each thing that a visitor can do."""

import asyncio
from collections.abc import Awaitable
from typing import Annotated, Literal

from fastapi import FastAPI, Form, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from bots.web.demo.page import LONGEST_MESSAGE, assets, render
from bots.web.local_only import keep_local
from core.errors import InputError
from doorstep.demo.show import Show
from doorstep.http import new_app
from doorstep.rehearsal.script import Step


def demo_app(show: Show) -> FastAPI:
    app = new_app()
    keep_local(app)
    app.mount("/static", assets())
    one_at_a_time = asyncio.Lock()

    async def after(action: Awaitable[object]) -> Response:
        async with one_at_a_time:
            try:
                await action
            except InputError as error:
                return HTMLResponse(render(show.screen(), str(error)), 400)
        return RedirectResponse("/", 303)

    @app.get("/")
    async def page() -> Response:
        async with one_at_a_time:
            return HTMLResponse(render(show.screen()))

    @app.post("/start")
    async def start(story: Annotated[str, Form()]) -> Response:
        return await after(show.start(story))

    @app.post("/follow")
    async def follow(step: Annotated[int, Form()]) -> Response:
        return await after(show.follow(step))

    @app.post("/clock")
    async def clock(to: Annotated[Literal["10", "60", "news", "morning"], Form()]) -> Response:
        if to.isdigit():
            return await after(show.wait(int(to)))
        return await after(show.wait_for_news() if to == "news" else show.wait_for_morning())

    @app.post("/chat")
    async def chat(
        who: Annotated[str, Form()],
        where: Annotated[Literal["group", "private"], Form()] = "private",
        words: Annotated[str, Form(max_length=LONGEST_MESSAGE)] = "",
        tap: Annotated[str | None, Form()] = None,
    ) -> Response:
        if tap:
            return await after(show.act(Step(tap=tap, who=who)))
        if words.strip():
            return await after(show.act(Step(say=words.strip(), who=who, where=where)))
        return RedirectResponse("/", 303)

    return app
