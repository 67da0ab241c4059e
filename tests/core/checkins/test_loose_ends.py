"""Second calls, old buttons, and people who come and go."""

from msgspec.structs import replace

from core.effects import Record, Save
from core.membership.revision import Revision
from core.people import Address
from core.reach.job import OPTED_OUT
from core.turns import Turn, Words
from doorstep.rehearsal.stage import GROUP
from tests.core.checkins.conftest import OTHERS


def test_what_a_caller_adds_reaches_those_on_their_way_and_those_asked_later(street):
    street.sunita.says("a man has collapsed at the main gate, help")
    street.skip_messages()
    street.sunita.says("help, a child is drowning in the pool").receives("I've alerted")
    for responder in (street.ravi, street.meena):
        responder.receives("Sunita", "a child is drowning")
    street.sunita.says("help!").receives("I've alerted")
    street.is_quiet()
    street.at("07:10")
    street.joseph.receives("collapsed at the main gate", "a child is drowning")
    street.skip_messages()


def test_they_need_help_still_calls_for_it_after_the_all_clear(unanswered):
    street = unanswered
    at_the_door = street.knock.tap("going").receives()
    street.calls[-1].tap("fine")
    street.skip_messages()
    at_the_door.tap("help")
    street.meena.receives("Lakshmi (B-102)", "Ravi")
    street.arjun.receives("Lakshmi (B-102)")
    assert street.case("Lakshmi")["state"] == "open"
    street.skip_messages()


def test_a_pause_with_no_date_outlives_whoever_asked_for_it(street):
    street.joseph.says("/pause Lakshmi").receives().tap("yes")
    gone = Revision(street.stage.neighbourhood, removed={street.joseph.id})
    street.do(street.stage.apply(gone.effects()))
    street.skip_messages()
    street.at("2027-03-08T09:30")
    street.arjun.receives("paused").tap("yes")
    street.skip_messages()
    street.at("2027-03-09T09:00")
    street.lakshmi.receives("Are you well?")


def test_her_call_follows_her_to_another_time_zone_at_once(street):
    street.do(
        street.stage.apply([Save(replace(street.stage.person("Lakshmi"), zone="Asia/Dhaka"))])
    )
    street.at("08:30")
    street.lakshmi.receives("Are you well?")


def test_a_namesake_who_walks_in_is_not_taken_for_her_son(street):
    stage = street.stage
    street.do(stage.apply([Save(replace(stage.neighbourhood.group_at(GROUP), open=True))]))
    words = Words("I'll sweep the yard on Friday")
    stranger = Turn(key="k", sender=Address("web", "new"), at=stage.now, body=words)
    street.do(stage.take(replace(stranger, group=GROUP, sender_name="Arjun")))
    (newcomer,) = stage.neighbourhood.people_at(stranger.sender)
    street.skip_messages()
    street.lakshmi.says("help, I have fallen")
    told = {each.to for each in street.unread}
    assert newcomer.id not in told and street.arjun.id in told
    street.skip_messages()


def test_the_secretary_hears_when_a_responder_who_has_a_namesake_opts_out(enrolled):
    kirans = [{"name": "Kiran", "home": home} for home in ("A-1", "A-2")]
    street = enrolled(others=[*OTHERS, *kirans], responders="Kiran (A-2)")
    (kiran,) = (each for each in street.stage.neighbourhood.named("Kiran") if each.home == "A-2")
    street.do(street.stage.apply([Record(OPTED_OUT, {"person": kiran.id, "channel": "web"})]))
    street.sunita.receives("Kiran")
