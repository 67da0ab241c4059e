"""Doorstep works when it is installed away from this checkout."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import suppress
from pathlib import Path

import httpx
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import program
from tests.program import ROOT, doorstep_process, serving

LOCK = ROOT / "requirements.lock"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]


def run(*command):
    subprocess.run(command, check=True)


def from_a_wheel(folder):
    run("uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def from_git(folder):
    """A repository of the files as they are now, committed or not."""
    run("git", "init", "--quiet", folder)
    git = ("git", "-C", ROOT, f"--git-dir={folder / '.git'}", "--work-tree=.")
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run(*git, "add", "--all")
    run(*git, *author, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Test")
    return f"git+{folder.as_uri()}"


def files_in(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("[!.]*.*"))
    return {path.relative_to(root) for path in paths if path.suffix != ".pyc"}


def contents(packages):
    ours = [*(packages / each for each in files_in(packages)), *packages.glob("doorstep-*/entry*")]
    libraries = {each.name for each in packages.glob("*.dist-info")}
    return {file.relative_to(packages): file.read_bytes() for file in ours}, libraries


def installed(source, folder):
    """The site-packages of a new environment."""
    assert shutil.which("uv"), "uv is not installed; `make test` fetches it"
    venv = folder / "venv"
    run("uv", "venv", "--quiet", "--python", sys.executable, venv)
    install = ("uv", "pip", "install", "--quiet", "--no-compile-bytecode", "-p", venv, "-c", LOCK)
    run(*install, source(folder / "source"))
    return next(venv.glob("lib/*/site-packages"))


def borrow_bytecode(packages):
    """Compiling it again would take most of the test's time. Python ignores any that is stale."""
    ours = Path(sysconfig.get_path("purelib"))
    for library in (each.name for each in packages.iterdir()):
        for compiled in (ours / library).rglob("*.pyc"):
            with suppress(OSError):
                (copy := packages / compiled.relative_to(ours)).parent.mkdir(exist_ok=True)
                copy.hardlink_to(compiled)


def test_it_installs_from_a_wheel_or_from_git_and_runs_elsewhere(tmp_path, monkeypatch):
    packages, others = (
        installed(each, tmp_path / each.__name__) for each in (from_a_wheel, from_git)
    )
    assert files_in(packages) == files_in(ROOT)
    # The same files, entry point and libraries: so what works in one works in the other.
    assert contents(others) == contents(packages)

    borrow_bytecode(packages)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(program, "COMMAND", [tmp_path / "from_a_wheel/venv/bin/doorstep"])
    monkeypatch.setattr(program, "ROOT", tmp_path)
    assert "Created Elm Street" in doorstep_process("init", "--name", "Elm Street", "--zone", "UTC")
    assert "25 minutes left" in doorstep_process("play", "promise")
    reading = doorstep_process(
        "read", "--jsonl", input='{"text": "I\'ll call Mom tomorrow at 7 pm"}'
    )
    assert json.loads(reading)["kind"] == "promise"

    with (
        serving("demo", "--port", "0") as demo,
        httpx.Client(base_url=demo.url, trust_env=False, timeout=60) as client,
    ):
        assets = re.findall(r'"(/static/[^"]+)"', client.get("/").text)
        assert {client.get(asset).status_code for asset in assets} == {200}


def test_the_lock_pins_every_dependency_and_names_no_host():
    text = LOCK.read_text()
    assert "://" not in text
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE))
    lists = [
        PROJECT["project"]["dependencies"],
        *PROJECT["project"]["optional-dependencies"].values(),
        *PROJECT["dependency-groups"].values(),
    ]
    for wanted in (Requirement(line) for lines in lists for line in lines):
        pin = pins.get(canonicalize_name(wanted.name))
        fits = pin is not None and wanted.specifier.contains(pin, prereleases=True)
        assert fits or wanted.name == "doorstep", f"{wanted} is not locked; run `make lock`"
