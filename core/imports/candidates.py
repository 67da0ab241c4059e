"""Which of a chat's promises are worth offering: recent, on the roster, few, and new to us."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from core import ids
from core.cases import State
from core.imports.items import Item, Summary, next_time
from core.imports.owners import owner_of
from core.jobs import Files, cases_tagged
from core.neighbourhoods import Neighbourhood
from core.promises.matching import is_said_again
from core.promises.promise import Promise, finished_tag
from core.promises.repeats import Repeat
from core.readings import Kind

STALE_AFTER = timedelta(days=7)
CLOCKS_DIFFER_BY = timedelta(minutes=10)
MOST_OF_MY_OWN, MOST_FOR_ANOTHER, MOST_IN_ALL = 10, 3, 25


class Candidate(Struct, frozen=True):
    id: str
    """The same for every export that holds the message, so that it is tracked only once."""
    said_at: datetime
    promise: Promise


def candidates_in(
    summary: Summary, sender: str, neighbourhood: Neighbourhood, now: datetime
) -> tuple[Candidate, ...]:
    owners: dict[tuple[str, str | None], str | None] = {}
    chosen: list[Candidate] = []
    counts: Counter[str] = Counter()
    for item in (*summary.still_to_do(now), *summary.overdue(now)):
        if now - item.last_mattered() > STALE_AFTER:
            continue
        if (writer := (item.who, item.account)) not in owners:
            owners[writer] = owner_of(item, neighbourhood)
        owner = owners[writer]
        if owner and counts[owner] < (MOST_OF_MY_OWN if owner == sender else MOST_FOR_ANOTHER):
            counts[owner] += 1
            chosen.append(_candidate(item, owner, sender, neighbourhood, now))
    chosen.sort(key=lambda candidate: candidate.promise.owner != sender)
    return tuple(chosen[:MOST_IN_ALL])


def _candidate(
    item: Item, owner: str, sender: str, neighbourhood: Neighbourhood, now: datetime
) -> Candidate:
    when = item.when
    if when and when.due <= now:
        when = next_time(when, now, neighbourhood.zone_of(owner))
    due = when.due.astimezone(UTC) if when else None
    promise = Promise(
        owner=owner,
        title=item.title,
        task=item.task,
        state=State.OPEN if owner == sender else State.PROPOSED,
        touched_at=now,
        due=due,
        assumed=when.assumed if when else None,
        repeat=Repeat(when.repeat, due, when.skip) if when and when.repeat and due else None,
        reminder=item.kind is Kind.REMINDER,
    )
    said_at = item.at.astimezone(UTC)
    # To the minute, since Android gives no seconds.
    key = (neighbourhood.id, owner, f"{said_at:%Y%m%d%H%M}", item.title.casefold())
    return Candidate(ids.keyed_id("import", *key), said_at, promise)


def not_yet_known(
    candidates: Iterable[Candidate], sender: str, files: Files
) -> tuple[Candidate, ...]:
    new: list[Candidate] = []
    for candidate in candidates:
        owner = candidate.promise.owner
        if owner not in files.neighbourhood.people or _is_known(candidate, files):
            continue
        theirs = cases_tagged(files, owner, Promise).values()
        unanswered = sum(
            promise.owner == owner and promise.state is State.PROPOSED
            for promise in (*theirs, *(each.promise for each in new))
        )
        if owner == sender or unanswered < MOST_FOR_ANOTHER:
            new.append(candidate)
    return tuple(new)


def _is_known(candidate: Candidate, files: Files) -> bool:
    """It was imported before, or Doorstep heard it: it is live now, or has ended since."""
    owner, task = candidate.promise.owner, candidate.promise.task
    if files.get(candidate.id):
        return True
    for promise in cases_tagged(files, owner, Promise).values():
        same = is_said_again(task, promise.task) or is_said_again(promise.task, task)
        if same and promise.owner == owner:
            return True
    since = candidate.said_at - CLOCKS_DIFFER_BY
    finished = cases_tagged(files, finished_tag(owner, task), Promise).values()
    due = candidate.promise.due
    return any(each.touched_at >= since or (due and each.due == due) for each in finished)
