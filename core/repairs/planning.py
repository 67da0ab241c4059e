"""From a quote to a proposed visit. Any change of terms makes a new proposal."""

from datetime import timedelta

from core.messages import phrase
from core.people import Role
from core.repairs import approval, windows
from core.repairs.draft import Draft
from core.repairs.policy import committee, vendors_for
from core.repairs.repair import Obstacle, Plan, Quote, Stage, Terms
from core.repairs.windows import Household, Search, Window

MOST_TRIES = 5
LONGEST_PAUSE_DAYS = 7


def propose(draft: Draft) -> None:
    """Work out the next step from how things stand, keeping the proposal if it still holds."""
    vendors = {vendor.id for vendor in draft.here.with_role(Role.VENDOR)}
    draft.change(quotes=tuple(quote for quote in draft.repair.quotes if quote.vendor in vendors))
    repair, old = draft.repair, draft.repair.plan
    if not repair.quotes:
        _hold(draft, Stage.QUOTING, None if vendors_to_ask(draft) else Obstacle.NO_VENDOR)
    elif homes_with_unknown_hours(draft):
        _hold(draft, Stage.SCHEDULING)
    elif repair.tries >= MOST_TRIES:
        _hold(draft, Stage.SCHEDULING, Obstacle.TOO_MANY_TRIES)
    elif window := _find_window(draft, repair.quotes[0]):
        homes = tuple(home.key for home in repair.homes if home.enter)
        terms = Terms(window.when, repair.quotes[0], homes, window.exceptions)
        if not (old and _still_holds(old.terms, terms)):
            draft.change(plan=Plan(terms))
            draft.wait(Stage.CONSENT)
            draft.record("proposed", terms=terms)
        approval.seek(draft)
    else:
        _hold(draft, Stage.SCHEDULING, Obstacle.NO_WINDOW)
    new = draft.repair.plan
    if old and not (new and new.terms == old.terms):
        # A home that is asked again at once learns of the change from the question.
        asked = new.homes_to_ask() if new else []
        left_waiting = draft.people_of(home for home in old.agreed if home not in asked)
        news = phrase("repair.proposal_off", what=repair.name(), start=old.terms.when.start)
        draft.tell(left_waiting, news, silent=True)


def lapse(draft: Draft, plan: Plan) -> None:
    """The proposed time came without every yes. Each new try leaves longer to answer."""
    repair = draft.repair
    silent = repair.labels(plan.homes_to_ask()) or map(draft.here.name_of, repair.waiting_for)
    news = phrase("repair.lapsed", what=repair.name(), start=plan.terms.when.start, who=silent)
    if repair.waiting_for:
        draft.tell(committee(draft.here), news)
    pause = min(2**repair.tries, LONGEST_PAUSE_DAYS)
    draft.change(tries=repair.tries + 1, not_before=draft.midnight_after(draft.now, pause))
    draft.record("lapsed")
    propose(draft)


def vendors_to_ask(draft: Draft) -> list[str]:
    repair = draft.repair
    answered = {*repair.passed, *(quote.vendor for quote in repair.quotes)}
    return [id for id in vendors_for(repair.fault, draft.here) if id not in answered]


def homes_with_unknown_hours(draft: Draft) -> list[str]:
    return [
        home.key
        for home in draft.repair.homes
        if home.enter and not home.any_time
        if all(person.hours_from(draft.today) is None for person in draft.living_in(home.key))
    ]


def _hold(draft: Draft, stage: Stage, obstacle: Obstacle | None = None) -> None:
    draft.change(plan=None)
    draft.keep_waiting(stage, obstacle)


def _still_holds(old: Terms, new: Terms) -> bool:
    same = (old.when, old.quote, old.homes) == (new.when, new.quote, new.homes)
    return same and set(new.exceptions) <= set(old.exceptions)


def _find_window(draft: Draft, quote: Quote) -> Window | None:
    repair, here, policy, plan = draft.repair, draft.here, draft.policy, draft.repair.plan
    current = plan.terms.when.start if plan and plan.terms.when.start > draft.now else None
    excepted = set(plan.agreed) & set(plan.terms.exceptions) if plan else set()
    homes = []
    for home in (home for home in repair.homes if home.enter):
        known = [hours for p in draft.living_in(home.key) if (hours := p.hours_from(draft.today))]
        free = known or [windows.ANY_TIME]
        homes.append(
            Household(home.key, free, home.firm, current if home.key in excepted else None)
        )

    present = [quote.vendor, *draft.people_of(home.key for home in homes)]
    musts = [*map(windows.outside, {*map(here.quiet_hours_of, (None, *present))})]
    musts.append(here.people[quote.vendor].hours_from(draft.today) or windows.ANY_TIME)
    # Nobody hears a question in quiet hours, so the notice runs from their end.
    earliest = here.awake_at(None, draft.now) + timedelta(hours=policy.notice_hours)
    search = Search(
        earliest=max(earliest, repair.not_before or earliest),
        days=policy.search_days,
        length=policy.visit,
        zone=here.zone,
        musts=musts,
        ruled_out=repair.ruled_out,
        current=current,
    )
    return search.best(homes)
