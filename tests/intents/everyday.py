"""The project's own examples of neighbourhood chat, one `kind | message` a line."""

from pathlib import Path


def everyday_chat(name="*", folder="chat"):
    paths = sorted((Path(__file__).parent / folder).glob(f"{name}.txt"))
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    return [tuple(line.split(" | ", 1)) for line in lines if line and not line.startswith("#")]
