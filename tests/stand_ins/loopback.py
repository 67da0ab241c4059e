"""Runs a stand-in on loopback, in a thread of its own, so that any test can talk to it."""

import asyncio
import socket
import threading

from aiohttp import web


class Loopback:
    """Subclasses give `async def handle(self, request)`."""

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.loop = self.new_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start(listener))
        return self

    def __exit__(self, *error):
        self._run(self._runner.cleanup())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    def new_loop(self):
        return asyncio.new_event_loop()

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    async def _start(self, listener):
        server = web.Server(self.handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()
