"""Messages and timers, Doorstep beside the peer stack: python -m benchmarks.messages [ROW ...]"""

import random
import statistics
import subprocess
import sys
import time

from benchmarks.stacks import USERS, Doorstep, Peer, fresh
from tests.program import COMMAND, ROOT, wait_for
from tests.stand_ins.telegram import GROUP

TASKS = (
    "pay the electricity bill for flat {}",
    "drop parcel {} at the gate",
    "call the plumber about tap {}",
    "send the minutes of meeting {} to the committee",
    "collect gas cylinder {} from the agency",
)
TIMES = ("tomorrow at 11am", "tomorrow at 6:30 pm", "in 3 hours", "in 2 days", "tomorrow at 9am")
CHATTER = (
    "Good morning everyone 🌞",
    "Happy birthday Meena aunty!! 🎂🎉",
    "haha that's so true",
    "The match last night was something else",
    "Thanks a lot",
    "Lovely photos from the Holi function, well done to all who organised it",
    "kya baat hai 👏",
    "It's really hot today",
    "Congratulations to your daughter on her results",
    "https://example.org/news/monsoon-arrives-early",
)


def promise(rng, number):
    return f"I'll {rng.choice(TASKS).format(number)} {rng.choice(TIMES)}"


def throughput(kind, count, share_of_promises, chat=None):
    rng = random.Random(1)
    with fresh(kind) as stack, stack.running() as telegram:
        texts = [
            promise(rng, n) if n % round(1 / share_of_promises) == 0 else rng.choice(CHATTER)
            for n in range(count)
        ]
        updates = [
            telegram.update(message=telegram.message(rng.choice(USERS), t, chat)) for t in texts
        ]
        promises = sum(text.startswith("I'll") for text in texts)
        cpu, start = stack.cpu_seconds(), time.monotonic()
        telegram.deliver(*updates)
        wait_for(
            lambda: (
                len(telegram.sent) >= promises
                and len(telegram.reactions) >= (promises if chat else 0)
                and not telegram.waiting
            ),
            seconds=300,
        )
        seconds, cpu = time.monotonic() - start, stack.cpu_seconds() - cpu
        assert sum(sent["text"].startswith("Noted") for sent in telegram.sent) == promises
    return count / seconds, cpu / count * 1e6


def compare_throughput(title, *arguments, count):
    ours, our_cpu = throughput(Doorstep, count, *arguments)
    theirs, their_cpu = throughput(Peer, count // 4, *arguments)
    print(
        f"{title}: {ours:,.0f}/s ({our_cpu:.0f} µs CPU each); "
        f"peer {theirs:,.0f}/s ({their_cpu:.0f} µs); {ours / theirs:.1f}×"
    )


def promises():
    compare_throughput("Promise messages", 1, count=10_000)


def group():
    compare_throughput("A group's traffic, 10% promises", 0.1, GROUP, count=40_000)


def lateness(kind, count, spread, lead, meanwhile=None):
    """How late each reminder arrives, when `count` fall due evenly within `spread` seconds."""
    with fresh(kind) as stack:
        first = time.time() + lead
        due = {f"plant {n}": first + spread * n / count for n in range(count)}
        stack.set_reminders((USERS[n % len(USERS)], *each) for n, each in enumerate(due.items()))
        with stack.running() as telegram:
            assert time.time() < first, "setting up took longer than the lead allowed"
            time.sleep(first - time.time())
            result = meanwhile(telegram) if meanwhile else None

            def reminders():
                return [sent for sent in telegram.sent if sent["text"].startswith("Reminder: ")]

            wait_for(lambda: len(telegram.sent) >= count and len(reminders()) >= count, seconds=300)
            arrived = {sent["text"][10:].rstrip("."): sent["at"] for sent in reminders()}
    assert arrived.keys() == due.keys()
    return result or sorted(arrived[title] - due[title] for title in due)


def burst():
    ours, theirs = lateness(Doorstep, 10_000, 1, 10)[-1], lateness(Peer, 10_000, 1, 40)[-1]
    print(f"The last of 10,000 nudges: {ours:.2f} s; peer {theirs:.2f} s; {theirs / ours:.1f}×")


def lone_timer():
    ours, theirs = (lateness(kind, 300, 15, 6) for kind in (Doorstep, Peer))
    print(
        f"A lone timer's lateness, p99: {ours[296] * 1000:.1f} ms; peer {theirs[296] * 1000:.1f} ms"
    )


def alarm():
    def call_for_help(telegram):
        wait_for(lambda: len(telegram.sent) > 500)
        before, start = len(telegram.sent), time.time()
        telegram.says(USERS[5], "Help, I fell")
        alerts = wait_for(
            lambda: [
                m
                for m in telegram.sent[before:]
                if f"{USERS[5]}" in m["text"] and "plant" not in m["text"]
            ]
        )
        return alerts[0]["at"] - start, 10_000 - before

    seconds, behind = lateness(Doorstep, 10_000, 0.01, 10, call_for_help)
    print(f"From a call for help to the alert, behind {behind:,} nudges: {seconds * 1000:.0f} ms")


def start_up():
    for arguments in (["--help"], ["read", "I'll call Mom at 7"]):
        runs = []
        for _ in range(7):
            start = time.monotonic()
            subprocess.run([*COMMAND, *arguments], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
            runs.append(time.monotonic() - start)
        print(f"doorstep {arguments[0]}: {statistics.median(runs):.2f} s")


def idle():
    with fresh(Doorstep) as stack:
        later = time.time() + 86_400
        stack.set_reminders(
            (USERS[n % len(USERS)], f"plant {n}", later + n) for n in range(100_000)
        )
        with stack.running():
            time.sleep(2)
            cpu = stack.cpu_seconds()
            time.sleep(15)
            share, memory = (stack.cpu_seconds() - cpu) / 15, stack.process.memory_info().rss
    print(f"serve is ready after {stack.ready_after:.2f} s")
    print(f"Idle with 100,000 timers: {memory / 1e6:.0f} MB, {share:.2%} of a core")


ROWS = (promises, group, burst, lone_timer, alarm, start_up, idle)

if __name__ == "__main__":
    for row in ROWS:
        if row.__name__ in sys.argv[1:] or not sys.argv[1:]:
            row()
