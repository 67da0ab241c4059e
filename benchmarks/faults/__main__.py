"""Three processes and all five jobs, while things break: python -m benchmarks.faults [--turns N]

Real `doorstep serve` processes, PostgreSQL and Redis; Telegram and Twilio are stand-ins.
It exits with 1 if a turn is lost, an effect happens twice, an alarm does not arrive, or the
ledger does not verify.
"""

import argparse
import os
import statistics
import sys
import time
from functools import partial

from benchmarks.faults import oracle
from benchmarks.faults.run import finished_run
from benchmarks.scale.history import timers_and_bytes


def report(run):
    network = run.network
    providers = network.telegram, network.twilio
    _, size = timers_and_bytes(run.city.database_url)
    messages, repeated = oracle.repeats(run.streets)
    alarms = [alarm for street in run.streets for alarm in street.alarms]
    waits = [alarm.seconds for alarm in alarms if alarm.seconds is not None] or [0]
    print(
        f"{network.turns:,} turns; {sum(each.redelivered for each in providers):,} deliveries "
        f"were made again, and {sum(each.failed for each in providers):,} sends met a fault\n"
        f"{messages:,} messages, of which {repeated:,} were repeats\n"
        f"{len(alarms):,} alarms: median {statistics.median(waits):.1f} s, "
        f"slowest {max(waits):.1f} s\n"
        f"A turn took {sum(os.times()[2:4]) / network.turns * 1000:.1f} ms of CPU in Doorstep, "
        f"start-ups included, and {time.process_time() / network.turns * 1000:.1f} ms in the rest "
        f"of this program. It left {size / network.turns:,.0f} bytes"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--quick", action="store_true", help="each fault once, and briefly")
    options = parser.parse_args()
    with finished_run(options.turns, not options.quick, partial(print, flush=True)) as run:
        report(run)
        violations = oracle.violations(run)
    print(*violations[:30], f"Violations: {len(violations)}", sep="\n")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
