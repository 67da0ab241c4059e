"""A card is shown, and notes go to a hosted model, only on their owner's button."""

from datetime import UTC, datetime, timedelta

from core.cases import Answer, Left, Tick
from core.effects import Send, Start
from core.introductions import profile as p
from core.introductions.cards import Listing, Withdrawn
from core.introductions.policy import Peer, Peers
from core.introductions.profile_rules import decide
from core.jobs import Scene
from core.messages import Phrase
from core.neighbourhoods import Neighbourhood
from core.people import Person

NOW = datetime(2027, 3, 1, 6, tzinfo=UTC)
CHESS, YOGA = (p.Redrafted((line,), Phrase("as_is")) for line in ("I love chess", "I teach yoga"))
YES, NO = Answer("asha", p.CARD, "yes"), Answer("asha", p.CARD, "no")
NOTES = ("first", "second", "third")
LINKED = Peers((Peer("Lake View", "https://lake.example/a2a", "ab"),))


def after(*steps):
    """Her profile, and the cards that others can find. A step may also be a wait or a setting."""
    here = Neighbourhood("here", "Here", "UTC", {}, [Person(id="asha", name="Asha")])
    me, shown, now = p.Profile(person="asha", notes=NOTES), {}, NOW
    for number, step in enumerate(steps):
        if isinstance(step, Peers):
            here.adopt(step)
            continue
        now, step = (now + step, Tick()) if isinstance(step, timedelta) else (now, step)
        outcome = decide(me, step, Scene(now, here, "profile", str(number)), None, False)
        me = outcome.case
        for effect in outcome.effects:
            match effect:
                case Start(Listing(person="asha", lines=lines), id):
                    shown[id] = lines
                case Send(id, Withdrawn()):
                    del shown[id]
    return me, [line for lines in shown.values() for line in lines]


def test_only_the_card_that_she_last_approved_can_be_found():
    for steps, shown in (
        ([CHESS], []),
        ([CHESS, NO, YES], []),
        ([CHESS, timedelta(days=7), YES], []),
        ([CHESS, timedelta(days=6), YES], ["I love chess"]),
        ([CHESS, p.Unnoted(None), YES], []),
        ([CHESS, YES, YOGA, NO], ["I love chess"]),
        ([CHESS, YES, YOGA, YES], ["I teach yoga"]),
        ([CHESS, YES, YOGA, p.Hidden(), YES], []),
        ([CHESS, YES, Left("asha")], []),
    ):
        me, found = after(*steps)
        assert found == list(me.card or ()) == shown, steps
        assert (me.draft is None) == (steps != [CHESS]), steps


def test_a_card_travels_only_if_she_was_told_that_it_would():
    assert after(LINKED, CHESS, YES)[0].travels
    assert not after(CHESS, LINKED, YES)[0].travels
    assert not after(LINKED, CHESS, YES, Peers(), YOGA, YES)[0].travels


def test_a_hosted_model_needs_her_button_and_stops_on_her_word():
    on, off = p.HostedWanted(True), p.HostedWanted(False)
    yes, no = Answer("asha", p.HOSTED, "yes"), Answer("asha", p.HOSTED, "no")
    for steps in ([on], [on, no], [on, yes, off], [on, yes, on, no], [CHESS, YES]):
        assert not after(*steps)[0].allows_hosted, steps
    assert after(on, yes)[0].allows_hosted
    assert after(on)[0].terms(p.HOSTED) is not None
    for ending in (off, timedelta(days=1)):
        assert after(on, ending)[0].terms(p.HOSTED) is None


def test_a_block_lasts_until_she_lifts_it():
    both = p.Blocked("ravi", True), p.Blocked("dev", True)
    assert after(*both)[0].blocked == ("ravi", "dev")
    assert after(*both, p.Blocked("ravi", False))[0].blocked == ("dev",)


def met(verdict):
    facts = {"person": "ravi", "name": "Ravi", "at": NOW, "their_line": "", "my_line": ""}
    return p.Remembered(p.Memory(**facts, verdict=verdict))


def test_not_again_blocks_and_no_other_verdict_does():
    for verdict in p.Verdict:
        assert after(met(verdict))[0].blocked == ("ravi",) * (verdict is p.Verdict.NOT_AGAIN)


def test_what_she_erases_is_gone_and_a_reflection_under_way_cannot_bring_it_back():
    assert after(p.Unnoted(1))[0].notes == ("first", "third")
    well = met(p.Verdict.WELL)
    me, _ = after(well, timedelta(days=2), well)
    assert me.memories and me.unreflected
    me, _ = after(well, timedelta(days=2), well, p.Unnoted(None))
    assert (me.notes, me.memories, me.unreflected, me.reflect_at) == ((), (), (), None)
    assert after(well, p.Hidden())[0].reflect_at is None

    reflected = p.Reflected(note="second, again", card_line="", erasures=0, listing=None)
    assert after(reflected)[0].notes == (*NOTES, "second, again")
    assert after(p.Unnoted(1), reflected)[0].notes == ("first", "third")
