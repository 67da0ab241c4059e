from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from doorstep.commands.choosing import say
from doorstep.commands.options import Which, add_group

if TYPE_CHECKING:
    from core.introductions.policy import Peer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def register(app: typer.Typer) -> None:
    about = "Set up search by meaning, and links to other neighbourhoods."
    add_group(app, "introductions", about, fetch_model, address, link, unlink, links)


def fetch_model(
    name: Annotated[str, typer.Argument(help="A Hugging Face model with onnx/model.onnx.")] = MODEL,
) -> None:
    """Download a sentence model, so that search goes by meaning too."""
    import shutil
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from doorstep.jobs.introductions import model_folder, require_extra

    require_extra("search", "huggingface_hub", "onnxruntime", "tokenizers")
    from huggingface_hub import hf_hub_download

    from adapters.search.vectors import Encoder

    folder = model_folder()
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        try:
            for file in ("tokenizer.json", "onnx/model.onnx"):
                shutil.copy(hf_hub_download(name, file), scratch)
            Encoder(Path(scratch))(["a trial"])
        except Exception as error:
            raise InputError(f"Could not fetch and run {name}: {error}") from None
        shutil.rmtree(folder, ignore_errors=True)
        shutil.move(scratch, folder)
    say([f"{name} is in {folder}. Restart `doorstep serve` to use it."])


def address(neighbourhood: Which = None) -> None:
    """Print the address to give to another neighbourhood's secretary."""
    import asyncio

    from doorstep.channels import a2a
    from doorstep.install import open_install
    from doorstep.settings import Settings

    with open_install() as install:
        key = asyncio.run(a2a.identities(install))(install.neighbourhood(neighbourhood).id).key
    say([f"{a2a.endpoint(Settings.load())}#{key}"])


def link(
    name: Annotated[str, typer.Argument(help="What you call that neighbourhood.")],
    address: Annotated[str, typer.Argument(help="What its secretary gave you.")],
    neighbourhood: Which = None,
) -> None:
    """Approve another neighbourhood. Nothing passes until its secretary has approved yours."""
    from doorstep.channels import a2a
    from doorstep.settings import Settings

    a2a.endpoint(Settings.load())
    _set_peer(name, _peer_at(name, address), neighbourhood)
    say([f"{name} is approved."])


def unlink(name: str, neighbourhood: Which = None) -> None:
    """Stop talking to a neighbourhood, at once."""
    _set_peer(name, None, neighbourhood)
    say([f"{name} is no longer linked."])


def links(neighbourhood: Which = None) -> None:
    """List the approved neighbourhoods."""
    from core.introductions.policy import Peers
    from doorstep.install import open_install

    with open_install() as install:
        peers = install.neighbourhood(neighbourhood).policy(Peers).approved
    say([f"{peer.name}: {peer.url}#{peer.key}" for peer in peers] or ["None is linked."])


def _peer_at(name: str, address: str) -> "Peer":
    import re

    from core.introductions.policy import Peer

    found = re.fullmatch(r"(https?://[^\s#?]+/a2a)#([0-9a-f]{64})", address.strip())
    if not found:
        raise InputError("That is not an address as `doorstep introductions address` prints it.")
    if not re.match(r"https://|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?/", found[1]):
        raise InputError("A peer on another machine needs an https:// address.")
    return Peer(name, found[1], found[2])


def _set_peer(name: str, peer: "Peer | None", neighbourhood: str | None) -> None:
    from core.effects import Save
    from core.introductions.policy import Peers
    from doorstep.install import open_install

    with open_install() as install:
        here = install.neighbourhood(neighbourhood)
        before = here.policy(Peers).approved
        others = tuple(each for each in before if each.name.casefold() != name.casefold())
        if peer is None and others == before:
            raise InputError(f"No linked neighbourhood is called {name!r}.")
        if peer:
            others = (*(each for each in others if each.key != peer.key), peer)
        install.apply(here, [Save(Peers(others))])
