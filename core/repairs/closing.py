"""A repair ends when every affected home says so, or when the committee decides."""

from datetime import timedelta

from msgspec.structs import replace

from core.messages import phrase
from core.repairs import booking, planning
from core.repairs.draft import Draft
from core.repairs.policy import committee
from core.repairs.repair import Result, Stage


def confirm(draft: Draft, person: str) -> None:
    home = draft.home_of(person)
    repair = draft.repair
    if repair.stage is not Stage.CONFIRMING and len(repair.unconfirmed) == len(repair.homes):
        draft.mark(repair.unconfirmed, says_fixed=True)  # it mended itself, so the rest are asked
    draft.mark([home], confirmed=True, says_fixed=False)
    draft.record("confirmed", home=home)
    if waiting := draft.repair.labels(draft.repair.unconfirmed):
        draft.tell([person], phrase("repair.confirm_noted", homes=waiting))
    close_if_all_confirmed(draft)


def close_if_all_confirmed(draft: Draft) -> None:
    if draft.repair.is_open and not draft.repair.unconfirmed:
        close(draft)


def close(draft: Draft) -> None:
    booking.call_off(draft, phrase("repair.why.fixed"), tell_committee=False)
    repair = draft.repair
    _end(draft, Stage.CLOSED)
    draft.change(wake_at=draft.now + timedelta(days=draft.policy.reopen_days))
    silent = repair.labels(repair.unconfirmed)
    draft.record("closed", not_confirmed_by=silent)
    news = phrase("repair.closed", what=repair.name())
    if silent:
        news = phrase("repair.closed_unconfirmed", what=repair.name(), homes=silent)
    vendor = [visit.quote.vendor for visit in repair.visits[-1:]]
    draft.tell([*draft.affected, *committee(draft.here), *vendor], news, silent=True)


def drop(draft: Draft, tell: bool = True) -> None:
    booking.call_off(draft, phrase("repair.why.dropped"))
    _end(draft, Stage.DROPPED)
    draft.record("dropped")
    if tell:
        draft.tell(draft.affected, phrase("repair.dropped", what=draft.repair.name()))


def still_broken(draft: Draft, person: str) -> None:
    """After "done", it reopens: the vendor comes back, with fresh consent and approval."""
    repair, home = draft.repair, draft.home_of(person)
    draft.mark([home], confirmed=False, says_fixed=False)
    if repair.stage not in (Stage.CONFIRMING, Stage.CLOSED):
        draft.tell([person], repair.status(draft.here, person))
        return
    last = [each for each in repair.visits[-1:] if each.result is Result.DONE]
    failed = [replace(each, result=Result.FAILED) for each in last]
    visits = (*repair.visits[: len(repair.visits) - len(last)], *failed)
    draft.change(visits=visits, ended_at=None, not_before=None, tries=0)
    draft.mark((each.key for each in repair.homes), confirmed=False)
    draft.mark([home], enter=draft.must_enter_for(person))
    draft.record("reopened", home=home)
    news = phrase("repair.reopened", what=repair.name(), homes=repair.labels([home]))
    vendor = (each.quote.vendor for each in last)
    draft.tell([person, *draft.affected, *committee(draft.here), *vendor], news)
    planning.propose(draft)


def _end(draft: Draft, stage: Stage) -> None:
    draft.wait(stage)
    draft.change(plan=None, ended_at=draft.now, wake_at=None)
