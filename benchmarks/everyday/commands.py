"""Each command that needs no outside account, timed in this process and so without start-up."""

import json
import os
import shlex
import time
from contextlib import chdir

from typer.testing import CliRunner

from benchmarks.everyday.society import CHORES, NAMES, ZONE, delivery_plan, roster, write_roster
from doorstep.cli import app

ELDER, RESIDENT = (shlex.quote(NAMES[n]) for n in (224, 21))
ON_A_NEW_INSTALL = (f"init --name Palms --zone {ZONE}", "roster import roster.csv", "invite --all")
ON_THE_SOCIETY = (
    "roster import everyone.csv",
    "roster list",
    "roster list --json",
    f"invite {RESIDENT}",
    "cases",
    "cases --json",
    "verify",
    "settings",
    "settings set general.dates mdy",
    "ladder",
    "doctor",
    f"desk {RESIDENT}",
    "spending",
    "outbox list",
    "deliveries plan plan.csv",
    "deliveries list",
    "sensors list",
    "introductions links",
    "backup make",
    "backup list",
    f"person set {RESIDENT} language hi",
    f"person data {ELDER}",
    f"person forget {ELDER} --yes",
    f"roster remove {RESIDENT} --yes",
)


def cpu_of(command, lines=()):
    start = time.process_time()
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    result = CliRunner().invoke(app, command, text, catch_exceptions=False)
    # With no channel set up, `doctor` has something to say.
    assert result.exit_code == 0 or command == "doctor", (command, result.output)
    return time.process_time() - start


def title_of(command):
    return f"`{command.replace(ELDER, 'ELDER').replace(RESIDENT, 'NAME')}`"


def time_commands(home, homes):
    figures = {}
    with chdir(home):
        write_roster(home / "roster.csv", roster(homes))
        moved = (row | {"language": "hi"} for row in roster(homes))
        write_roster(home / "everyone.csv", moved)
        (home / "plan.csv").write_text(delivery_plan(homes))
        for folder, commands in ((home / "new", ON_A_NEW_INSTALL), (home, ON_THE_SOCIETY)):
            os.environ["DOORSTEP_HOME"] = str(folder)
            figures |= {title_of(command): cpu_of(command) for command in commands}

    said = [f"I'll {CHORES[n % 5]} for flat {n} in {n % 9 + 2} days" for n in range(homes // 3)]
    lines = [{"text": text, "zone": ZONE} for text in said]
    figures["`read --jsonl`, a line"] = cpu_of("read --jsonl", lines) / len(lines)
    setup = {"setup": {"zone": ZONE, "now": "2027-03-01T07:00", "people": list(roster(homes))}}
    steps = [{"say": text, "as": name} for text, name in zip(said, NAMES, strict=False)]
    figures["`play`, the setup"] = alone = cpu_of("play -", [setup])
    figures["`play`, a step"] = (cpu_of("play -", [setup, *steps]) - alone) / len(steps)
    return figures
