"""A seeded, messy month in a society of 300 homes, with all five jobs at once.

    python -m benchmarks.month [--weeks 4] [--seed 1] [--transcript "Asha Rao"]

It prints how many messages each kind of person gets in a week. `--transcript` takes a name, a role
(for its busiest person) or `group`, and prints that chat instead.
"""

import argparse
import asyncio

from benchmarks.month.society import live

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--weeks", type=int, default=4, choices=range(1, 53), metavar="N")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--transcript", metavar="WHOSE")
print(*asyncio.run(live(**vars(parser.parse_args()))), sep="\n")
