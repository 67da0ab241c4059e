"""The guided stories: each script in this folder is one. The note on its setup is its title."""

from pathlib import Path

FIRST = "promise"


def story_files() -> dict[str, Path]:
    """By name, in the order to offer them."""
    files = Path(__file__).parent.glob("*.jsonl")
    return {file.stem: file for file in sorted(files, key=lambda f: (f.stem != FIRST, f.stem))}
