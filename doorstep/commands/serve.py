from typing import Annotated

import typer

from core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    port: int = 8080,
    host: Annotated[str, typer.Option(help="0.0.0.0 accepts other computers too.")] = "127.0.0.1",
) -> None:
    """Run Doorstep: channels, timers and webhooks, in one process."""
    import gc
    import logging

    from filelock import FileLock, Timeout

    from doorstep import http, server
    from doorstep.install import open_install
    from doorstep.second_reading import Aids, findings
    from doorstep.settings import Settings, data_folder

    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")

    async def main() -> None:
        async with server.running(install, Settings.load()) as app:
            gc.freeze()  # what start-up made lives for good, so collections need not look at it
            typer.echo(f"Doorstep is running on http://{host}:{listener.getsockname()[1]}")
            for finding in findings():
                typer.echo(finding.what, err=True)
            await http.serve_http(app, listener)

    try:
        with (
            open_install(Aids.load()) as install,
            FileLock(data_folder() / "serve.lock", blocking=False),
            http.listen_on(host, port) as listener,
        ):
            http.run(main())
    except Timeout:
        raise InputError(f"Doorstep is already running on {data_folder()}.") from None
