"""Judges a fault run by what the phones saw, by plain SQL and by `doorstep verify`."""

import re
from collections import Counter, defaultdict

import psycopg

JOBS = ["promise", "checkin", "repair", "delivery", "introduction"]
GOING = "I'm going"

_CASES = """
    SELECT n.name, c.kind, c.state FROM cases c JOIN neighbourhoods n ON n.id = c.neighbourhood_id
    WHERE c.kind = ANY(%s)"""
_TWICE = """
    SELECT n.name, l.event FROM ledger l JOIN neighbourhoods n ON n.id = l.neighbourhood_id
    WHERE l.case_id IS NOT NULL
    GROUP BY n.name, l.case_id, l.event, l.actor, l.payload HAVING count(*) > 1"""


def violations(run):
    """Each begins with what went wrong: lost, twice, alarm, ledger or crash."""
    crashes = (f"crash: {last_words}" for last_words in run.crashes)
    return [*crashes, *in_the_ledger(run), *in_the_store(run), *on_the_phones(run)]


def in_the_ledger(run):
    if (verify := run.city.command("verify")).returncode:
        yield f"ledger: {verify.stderr.strip()}"


def in_the_store(run):
    stored = defaultdict(Counter)
    with psycopg.connect(run.city.database_url) as db:
        for name, kind, state in db.execute(_CASES, [JOBS]):
            stored[name][kind, state] += 1
        for name, event in db.execute(_TWICE):
            yield f"twice: {name} recorded {event} again"
    for street in run.streets:
        for (kind, state), missing in (street.cases - stored[street.name]).items():
            yield f"lost: {street.name} lacks {missing} {state} {kind}"
        for (kind, state), extra in (stored[street.name] - street.cases).items():
            yield f"twice: {street.name} has {extra} {state} {kind} too many"


def on_the_phones(run):
    for street in run.streets:
        yield from _in_one_street(street)


def _in_one_street(street):
    for phone in street.phones:
        if phone.waiting_for:
            yield f"lost: {phone.person.name} of {street.name} never got {phone.waiting_for}"
    for phone, words, expected in street.mentions:
        heard = sum(bool(re.search(rf"\b{words}\b", text)) for text, _ in phone.heard)
        if heard != expected:
            fault, who = "lost" if heard < expected else "twice", phone.person.name
            yield f"{fault}: {who} of {street.name} heard of {words} {heard} times, not {expected}"
    for alarm in street.alarms:
        if not any(alarm.about in text and GOING in dict(keys) for text, keys in alarm.to.heard):
            yield f"alarm: nobody in {street.name} was alerted about {alarm.about}"


def repeats(streets):
    """How many messages came, and how many of those had come before, buttons and all."""
    counts = [n for street in streets for phone in street.phones for n in phone.heard.values()]
    return sum(counts), sum(counts) - len(counts)
