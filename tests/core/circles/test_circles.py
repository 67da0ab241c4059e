import pytest

from core.effects import Remove
from tests.stored import everything_in

PEOPLE = [
    {"name": "Sunita", "roles": "secretary", "channel": "telegram"},
    {"name": "Asha", "roles": "volunteer", "channel": "whatsapp", "phone": "+919876543210"},
    {"name": "Ravi", "roles": "volunteer", "channel": "sms", "phone": "+919876543211"},
    {"name": "Meena"},
]


@pytest.fixture
def street(street_of):
    street = street_of(*PEOPLE)
    street.sunita.says("/circle Volunteers").receives("invited Asha and Ravi")
    for person in (street.asha, street.ravi):
        person.receives("Sunita invites you").tap("yes").receives("You are in Volunteers")
    return street


def is_stored(street, words):
    return words in everything_in(street.stage.install.store)


def test_words_reach_the_other_members_on_their_own_channels_and_are_not_kept(street):
    street.asha.says("Volunteers: lovely morning")
    for person, channel in ((street.sunita, "telegram"), (street.ravi, "sms")):
        relayed = person.receives()
        assert (relayed.text, relayed.shown.channel) == (
            "[Volunteers] Asha: lovely morning",
            channel,
        )
    assert not is_stored(street, "lovely morning")


def test_promises_and_requests_work_as_in_a_group(street):
    street.sunita.says("@volunteers can someone collect the parcel tomorrow?")
    street.skip_messages()
    street.ravi.says("volunteers: ok I'll do it").receives("Noted: “collect the parcel”")
    street.sunita.receives("Ravi: ok I'll do it")
    street.asha.receives("Ravi: ok I'll do it")
    assert street.case()["people"] == ["Ravi", "Sunita"]


def test_an_outsider_is_heard_only_after_the_hosts_button(street):
    street.meena.says("Volunteers: hello")
    street.meena.says("/circle Volunteers: Meena").receives("can start a circle")
    street.meena.says("/join volunteers").receives("asked Sunita")
    street.sunita.receives("Meena would like to join").tap("yes")
    street.meena.receives("You are in Volunteers")


def test_an_invitation_that_is_ignored_adds_nobody(street):
    street.asha.says("/circle Volunteers: Meena").receives("invited Meena")
    invitation = street.meena.receives("Asha invites you")
    street.at("2027-03-09T12:00")
    invitation.tap("yes").receives("out of date")
    street.meena.says("/circles").receives("to ask")


def test_muting_and_leaving(street):
    street.ravi.says("mute volunteers").receives("muted")
    street.sunita.says("leave the volunteers circle").receives("You have left")
    street.asha.says("Volunteers: anyone there")
    street.is_quiet()
    street.ravi.says("/unmute").receives("hear Volunteers again")
    street.asha.says("Volunteers: anyone there")
    street.ravi.receives("anyone there")


def test_a_large_circle_gets_one_digest_a_day(street_of):
    names = [f"Helper{letter}" for letter in "ABCDEFGHIJKL"]
    street = street_of(PEOPLE[0], *({"name": name, "roles": "volunteer"} for name in names))
    street.sunita.says("/circle Volunteers").receives("invited")
    for name in names:
        street[name].receives("invites you").tap("yes").receives("You are in")
    street.helpera.says("Volunteers: lovely morning")
    street.helperb.says("Volunteers: so it is")
    street.is_quiet()

    street.at("18:00")
    for name in ("Sunita", *names):
        street[name].receives("HelperA: lovely morning", "HelperB: so it is")
    assert not is_stored(street, "lovely morning")


def test_a_flood_goes_into_the_digest_and_nothing_is_lost(street):
    for _ in range(70):
        street.asha.says("Volunteers: ha")
    street.at("18:00")
    to_ravi = [
        shown.text.count("Asha: ha") for shown in street.unread if shown.to == street.ravi.id
    ]
    assert to_ravi == [1] * 60 + [10]
    street.skip_messages()


def test_someone_who_is_spoken_of_in_a_circle_does_not_hear_of_it(street):
    street.sunita.says("Volunteers: I'll warn Meena about the unpaid dues tomorrow")
    noted = street.sunita.receives("Noted")
    street.skip_messages()
    street.meena.says("/list").receives("othing")
    assert "ask_witness" in noted.tap("done").receives().choices


def test_someone_who_has_left_the_roster_cannot_be_let_in(street):
    street.meena.says("/join Volunteers").receives()
    knock = street.sunita.receives("Meena")
    street.do(street.stage.apply([Remove(street.meena.id)]))
    knock.tap("yes").receives("out of date")
