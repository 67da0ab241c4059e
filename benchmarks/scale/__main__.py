"""Doorstep at the size of a city: python -m benchmarks.scale [ROW ...] [--share 0.1]

Real `doorstep serve` processes, on databases that this starts, with durable commits.
Like the other benchmarks of messages, it needs `uv sync --group bench`.
"""

import asyncio
import random
import statistics
import time
from contextlib import ExitStack, contextmanager
from decimal import Decimal

import uvloop

from benchmarks.messages import promise
from benchmarks.scale import history
from benchmarks.scale.city import cpu_seconds, database_processes, new_city, resident
from benchmarks.scale.load import WEBHOOK, BareTelegram
from benchmarks.setting_up import command_line
from benchmarks.stacks import USERS, Doorstep
from benchmarks.table import Row, at_least, at_most, duration, megabytes, print_rows
from benchmarks.webhooks import load, message, phone
from core.people import Person, Role
from core.reach.spending import Spending
from tests import postgres
from tests.program import wait_for
from tests.stand_ins.twilio import Twilio

HOMES = 10
LATENCY = 0.05
PROBES = 20


def user(neighbourhood, home):
    return 100_000 + neighbourhood * HOMES + home


def settle(city, neighbourhoods):
    """Each has a secretary, in home 0."""
    roles = [(Role.SECRETARY,), *[(Role.RESIDENT,)] * (HOMES - 1)]
    city.found(
        {
            f"Street {n}": [resident(user(n, home), roles=roles[home]) for home in range(HOMES)]
            for n in range(neighbourhoods)
        }
    )


def promises(telegram, users):
    rng = random.Random(1)
    return [telegram.words(who, promise(rng, n)) for n, who in enumerate(users)]


def answered(telegram, updates, deliver=None):
    """Delivers the updates, and waits for as many messages."""
    expected = telegram.messages + len(updates)
    deliver(updates) if deliver else telegram.deliver(*updates)
    wait_for(lambda: telegram.messages >= expected or telegram.broken_rules, seconds=300)
    assert not telegram.broken_rules, telegram.broken_rules


@contextmanager
def with_history(database_url, times):
    """A running install that holds a thousand open promises, that many times over."""
    with new_city(database_url) as city, BareTelegram() as telegram:
        settle(city, 1000)
        with city.machines(telegram.environment) as (machine,):
            answered(telegram, promises(telegram, [user(n, 0) for n in range(1000)]))
            machine.process.terminate()  # so that it records its sends
            machine.process.wait()
        history.multiply(city.database_url, times)
        timers, size = history.timers_and_bytes(city.database_url)
        assert timers == 1000 * times
        with city.machines(telegram.environment):
            yield telegram, size


def lone_turn(telegram, who):
    start = time.time()
    answered(telegram, promises(telegram, [who]))
    return telegram.first_heard(who, "Noted", start) - start


def stored(server, share):
    times = max(2, round(1000 * share))
    for name, new_database in (("SQLite", lambda: None), ("PostgreSQL", server.new_database)):
        with (
            with_history(new_database(), 1) as (small, few_bytes),
            with_history(new_database(), times) as (large, many_bytes),
        ):
            # Turn about, so that whatever else the machine does slows both alike.
            pairs = [[lone_turn(each, user(n, 1)) for each in (small, large)] for n in range(300)]
        few, many = map(statistics.median, zip(*pairs, strict=True))
        title = f"A turn on {name} with {times * 1000:,} cases and timers, against 1,000"
        row = at_most(title, many / few, "{:.2f}×".format, 1.5)
        yield row._replace(ours=duration(many), peer=duration(few), ratio=row.ours)
        each = (many_bytes - few_bytes) / (times - 1) / 1000
        yield Row("… stored for each promise", f"{each:,.0f} bytes")


def throughput(server, share, by_webhook):
    count, rng = round(20_000 * share), random.Random(2)
    everyone = [user(n, home) for n in range(1000) for home in range(HOMES)]
    with new_city(server.new_database()) as city, BareTelegram(LATENCY) as telegram:
        settle(city, 1000)
        environment = telegram.environment | (WEBHOOK if by_webhook else {})
        with city.machines(environment, environment) as machines:
            deliver = (lambda updates: telegram.post(machines, updates)) if by_webhook else None
            answered(telegram, promises(telegram, everyone[::HOMES]), deliver)  # to warm up
            updates = promises(telegram, rng.choices(everyone, k=count))

            def spent():
                groups = [[machine.process] for machine in machines] + [
                    database_processes(city.database_url)
                ]
                return [*map(cpu_seconds, groups), time.process_time()]

            before, start = spent(), time.monotonic()
            answered(telegram, updates, deliver)
            seconds = time.monotonic() - start
            *ours, database, generator = (
                (now - then) / count for now, then in zip(spent(), before, strict=True)
            )
            memory = max(machine.process.memory_info().rss for machine in machines)
        assert history.timers_and_bytes(city.database_url)[0] == count + 1000
    title = f"Turns, in two processes on PostgreSQL, {'by webhook' if by_webhook else 'polling'}"
    yield at_least(title, count / seconds, "{:,.0f}/s".format, 1000)
    yield Row("… CPU a turn in Doorstep", " + ".join(map(duration, ours)))
    yield Row("… in PostgreSQL, and in the load", f"{duration(database)}, {duration(generator)}")
    yield Row("… memory of each process", megabytes(memory))


def polling(server, share):
    return throughput(server, share, by_webhook=False)


def webhooks(server, share):
    return throughput(server, share, by_webhook=True)


def takeover(server, share):
    """The process that polls is killed in the middle of its sends."""
    with new_city(server.new_database()) as city, BareTelegram(LATENCY) as telegram:
        settle(city, 100)
        with city.machines(telegram.environment) as (first,):
            telegram.held, waiting = [], [user(n, 1) for n in range(100)]
            wait_for(lambda: telegram.listening)
            with city.machines(telegram.environment):
                telegram.deliver(*promises(telegram, waiting))
                wait_for(lambda: telegram.held and not telegram.waiting)
                first.kill()
                killed = time.time()
                telegram.release()
                telegram.says(user(0, 2), "Help, I fell")
                alarm = wait_for(lambda: telegram.first_heard(user(0, 0), str(user(0, 2))))
                last = max(
                    wait_for(lambda who=who: telegram.first_heard(who, "Noted")) for who in waiting
                )
    yield at_most("After kill -9, until a call for help is passed on", alarm - killed, duration, 15)
    yield at_most("… until the last unsent reply goes", last - killed, duration, 15)


class Crowded(Doorstep):
    """The 300 homes of the other benchmarks, as one neighbourhood of a city."""

    def __init__(self, city):
        self.install = city.install
        super().__init__(city.folder)


def isolation(server, share):
    flood = round(10_000 * share)
    with ExitStack() as stack:
        city = stack.enter_context(new_city(server.new_database()))
        telegram, twilio = map(stack.enter_context, (BareTelegram(LATENCY), Twilio()))
        settle(city, 4 * PROBES)
        crowded, streets = Crowded(city), iter(range(4 * PROBES))
        texted = [Person(id=f"p{n}", name=f"Resident{n}", phone=phone(n)) for n in range(300)]
        city.found({"By text": [*texted, Spending(daily_cap=Decimal(10_000))]})
        environment = telegram.environment | twilio.environment | WEBHOOK
        machines = stack.enter_context(city.machines(environment, environment))

        def delay(n, home, words, hearer, word):
            start = time.time()
            telegram.post([machines[n % 2]], [telegram.words(user(n, home), words)])
            return wait_for(lambda: telegram.first_heard(user(n, hearer), word), 300) - start

        def probe(title, lasts=lambda: True):
            replies, alarms = [], []
            while len(replies) < PROBES and (lasts() or not replies):
                n = next(streets)
                alarms.append(delay(n, 2, "Help, I fell", 0, str(user(n, 2))))
                replies.append(delay(n, 1, "I'll pay the bill tomorrow at 11", 1, "Noted"))
            for name, each in (("A reply", replies), ("An alarm", alarms)):
                figures = f"{duration(statistics.median(each))} (worst {duration(max(each))})"
                yield Row(f"{name} elsewhere, {title}; {len(each)} tries", figures)

        def probe_until_sent(title, total):
            def pending():
                return sum(len(telegram.heard.get(who, ())) for who in USERS) < total

            yield from probe(title, pending)
            wait_for(lambda: not pending(), 300)

        answered(telegram, promises(telegram, USERS), lambda each: telegram.post(machines, each))
        yield from probe("with nothing going on")

        busy = [USERS[n % len(USERS)] for n in range(flood)]
        telegram.post(machines, promises(telegram, busy))
        yield from probe_until_sent(
            f"while one neighbourhood makes {flood:,} promises", len(USERS) + flood
        )

        due = time.time() + 2 + flood / 1500
        crowded.set_reminders((who, f"plant {n}", due) for n, who in enumerate(busy))
        time.sleep(max(0, due - time.time()))
        yield from probe_until_sent(f"while it is due {flood:,} reminders", len(USERS) + 2 * flood)

        twilio.faults.extend([lambda message: asyncio.Event().wait()] * 100_000)
        texts = [message(n) for n in range(len(texted))]
        for half, machine in enumerate(machines):
            uvloop.run(load(f"http://127.0.0.1:{machine.port}", texts[half::2], rate=1000))
        wait_for(lambda: twilio.messages)
        yield from probe("while every text hangs at Twilio")


ROWS = {row.__name__: row for row in (stored, polling, webhooks, takeover, isolation)}


def main():
    options = command_line(__doc__, ROWS).parse_args()
    with postgres.server() as server:
        print_rows(row for name in options.parts for row in ROWS[name](server, options.share))


if __name__ == "__main__":
    main()
