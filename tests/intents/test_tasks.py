import pytest

from core.leanings import FAINT
from core.promises.matching import Match, match
from core.readings import SURE, Task
from tests.intents.everyday import everyday_chat
from tests.intents.reading import due, reading, readings

ROSTER = ["Ravi", "Lakshmi", "Lakshmi Rao", "Meera", "Bill"]


@pytest.mark.parametrize(
    ("text", "title", "deadline"),
    [
        ("I'll call Mom at 7", "call Mom", "Mon 19:00"),
        ("I'll pay the bill tomorrow at 11, hope that is fine", "pay the bill", "Tue 11:00"),
        ("I'll pay <b>R_a*j</b> {Sons} tomorrow at 11", "pay <b>R_a*j</b> {Sons}", "Tue 11:00"),
        ("_I'll dial *121# tomorrow at 11_, thanks", "dial *121#", "Tue 11:00"),
        ("I'll write to say thanks tomorrow at 11", "write to say thanks", "Tue 11:00"),
        ("I'll pay the fine", "pay the fine", None),
        ("I'm supposed to fix the lock tomorrow at 11am", "fix the lock", "Tue 11:00"),
        ("It's my turn to fix the lock tomorrow at 11am", "fix the lock", "Tue 11:00"),
        ("Count on me to fix the lock tomorrow at 11am", "fix the lock", "Tue 11:00"),
        ("ok so I’ll *pay the bill* tomorrow at 11 👍", "pay the bill", "Tue 11:00"),
        (
            "Tomorrow at 11 I will definitely take the form to the office",
            "take the form to the office",
            "Tue 11:00",
        ),
        ("I'll call the plumber. Tomorrow at 11.", "call the plumber", "Tue 11:00"),
        ("I'll visit Dr. Rao on Friday because he asked", "visit Dr. Rao", "Fri 18:00"),
        ("I'll pay ₹1,800 to the guard", "pay ₹1,800 to the guard", None),
        ("remind me tomorrow at 11 to buy milk", "buy milk", "Tue 11:00"),
        ("I need to call the bank at 4, remind me", "call the bank", "Mon 16:00"),
        ("Ravi, could you please bring the ladder on Friday?", "bring the ladder", "Fri 18:00"),
        ("I can't pay today, will pay on Thursday", "pay", "Thu 18:00"),
        ("I'll pay tomorrow. Actually no, Friday", "pay", "Fri 18:00"),
        ("I'll call him today, not tomorrow", "call him", "Mon 18:00"),
        ("I'll write to ravi@example.com by 5", "write to ravi@example.com", "Mon 17:00"),
        ("I'll sign https://example.com/a?b=1 at 5", "sign https://example.com/a?b=1", "Mon 17:00"),
        ("will pay the bill on Friday instead", "pay the bill", "Fri 18:00"),
        ("I'm going to, uh, to call the bank at 4", "call the bank", "Mon 16:00"),
        ("Don't forget to latch the side gate at 9 pm", "latch the side gate", "Mon 21:00"),
        ("remind me at 5 to buy rice instead of wheat", "buy rice instead of wheat", "Mon 17:00"),
        ("nahi yaar parso dunga", "dunga", "Wed 18:00"),
        ("aaj nahi, kal pakka de dunga", "de dunga", "Tue 18:00"),
        ("Would you mind feeding the cat?", "feed the cat", None),
        ("kal shaam 6 baje paise de dunga", "paise de dunga", "Tue 18:00"),
        ("mujhe kal subah 8 baje dawai lene ki yaad dilana", "dawai lene", "Tue 08:00"),
    ],
)
def test_the_title_is_the_task_in_the_speakers_words(text, title, deadline):
    found = reading(text)
    assert (found.title, due(found)) == (title, deadline)


@pytest.mark.parametrize(
    ("promised", "said"),
    [
        ("I'll pay the electricity bill", "Paid the electricity bill"),
        ("I'll pay the electricity bill", "electricity bill is paid"),
        ("I'll pay the electricity bill", "bijli ka bill bhar diya"),
        ("I'll pay the electricity bill", "बिजली का बिल भर दिया"),
        ("bijli ka bill pay kar dunga", "/done electricity bill"),
        ("remind me to call mom", "called Mom"),
        ("I'll phone my mother", "called Mom"),
        ("remind me to take my tablets", "dawai le li"),
        ("I'll pick up the parcels", "collected the parcel"),
        ("I'll get the tap fixed", "The tap has been repaired"),
        ("I'll finish the accounts", "accounts done"),
        ("I'll water the plants", "watered the plants"),
        ("I'll make the payment for the tanker", "Paid for the tanker"),
        ("I'll give Ravi a call", "called Ravi"),
        ("I'll check on Lakshmi aunty", "Checked on Lakshmi, she is fine"),
    ],
)
def test_word_that_it_is_done_meets_its_promise(promised, said):
    finished = reading(said)
    assert finished.kind == "done"
    assert match(finished.task, reading(promised).task) >= Match.FITS


@pytest.mark.parametrize(
    ("promised", "said"),
    [
        ("I'll pay the water bill", "Paid the electricity bill"),
        ("I'll visit B-102", "Visited B-103"),
        ("I'll check Tower A", "Checked Tower B"),
        ("I'll pay invoice 12", "paid invoice 13"),
    ],
)
def test_another_thing_does_not(promised, said):
    assert match(reading(said).task, reading(promised).task) is Match.NONE


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[(t, "promise") for t in ("ok I'll do it", "main kar dunga", "leave it to me", "will do")],
        *[
            (t, "promise")
            for t in ("I'll take care of it", "मैं कर दूँगी", "No problem, I'll handle that")
        ],
        *[(t, "done") for t in ("done", "ho gaya", "/done", "हो गया", "ok done 👍")],
    ],
)
def test_words_that_fit_any_task_name_none(text, kind):
    found = reading(text)
    assert (found.kind, found.task) == (kind, Task())


@pytest.mark.parametrize("roster", [ROSTER, None])
@pytest.mark.parametrize(
    ("text", "kind", "person"),
    [
        ("Ravi, can you check the pump?", "request", "Ravi"),
        ("@ravi pls check the pump", "request", "ravi"),
        ("ask Ravi to check the pump", "request", "Ravi"),
        ("Can you check the pump, Ravi?", "request", "Ravi"),
        ("Hi Ravi uncle can you call Meera", "request", "Ravi"),
        ("Lakshmi Rao, please sign the form", "request", "Lakshmi Rao"),
        ("Ravi ji zara motor band kar dena", "request", "Ravi"),
        ("Karen, can you check the pump?", "request", "Karen"),
        ("Can someone call Ravi?", "request", None),
        ("Ravi, I'll bring the chairs", "promise", "Ravi"),
        ("I'll return Ravi's ladder", "promise", "Ravi"),
        ("I'll visit Lakshmi aunty", "promise", "Lakshmi"),
        ("I'll pay the bill", "promise", None),
        ("Ravi returned the ladder", "done", "Ravi"),
        ("Ravi ne seedhi lauta di", "done", "Ravi"),
        ("Lakshmi aunty is not opening the door", "alarm", "Lakshmi"),
        ("Ravi, I fell", "alarm", None),
    ],
)
def test_the_other_person_is_named_without_honorifics(text, kind, person, roster):
    found = reading(text, roster=roster)
    assert (found.kind, found.person) == (kind, person)


def test_a_roster_in_latin_letters_knows_a_name_in_devanagari():
    assert reading("रवि जी, मोटर बंद कर दीजिए", roster=ROSTER).person == "Ravi"
    assert reading("मीरा ने चाबी लौटा दी", roster=ROSTER).person == "Meera"


def test_reminding_a_neighbour_asks_them_and_a_stranger_is_left_to_the_speaker():
    assert reading("Remind Ravi to lock the gate", roster=ROSTER).kind == "request"
    assert reading("Remind Jake to lock the gate", roster=ROSTER).kind == "reminder"


@pytest.mark.parametrize(
    ("text", "title", "trigger", "place"),
    [
        ("I'll send the photo when I get home", "send the photo", "when I get home", "home"),
        ("Once I reach the office, I'll print it", "print it", "Once I reach the office", "office"),
        ("ghar pahunch kar photo bhej dunga", "photo bhej dunga", "ghar pahunch kar", "home"),
    ],
)
def test_an_arrival_can_stand_in_for_a_time(text, title, trigger, place):
    found = reading(text)
    assert (found.title, found.trigger, found.place) == (title, trigger, place)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I'll pay the bill today and call Mom on Friday",
            [("promise", "pay the bill"), ("promise", "call Mom")],
        ),
        ("I'll wash and iron the curtains tomorrow", [("promise", "wash and iron the curtains")]),
        (
            "Paid the rent. I'll book the hall tomorrow",
            [("done", "Paid the rent"), ("promise", "book the hall")],
        ),
        (
            "I'll buy milk, Ravi can you get bread?",
            [("promise", "buy milk"), ("request", "get bread")],
        ),
        (
            "Lift is stuck, I'll call the technician",
            [("report", "Lift is stuck"), ("promise", "call the technician")],
        ),
        ("No water today. Can someone check?", [("report", "No water today. Can someone check")]),
        (
            "doodh le aaunga aur bill bhar dunga",
            [("promise", "doodh le aaunga"), ("promise", "bill bhar dunga")],
        ),
        (
            "I'll:\n- pay the rent\n- book the hall",
            [("promise", "pay the rent"), ("promise", "book the hall")],
        ),
    ],
)
def test_several_things_in_one_message(text, expected):
    assert [(each.kind, each.title) for each in readings(text)] == expected


def test_an_obligation_is_asked_about_and_a_promise_is_not():
    assert reading("I need to renew the permit").confidence < SURE
    assert reading("If it is not back by 5, I'll call the vendor").kind == "promise"
    assert reading("If it is not back by 5, I'll call the vendor").confidence < SURE
    assert reading("If I get time I'll call the vendor").kind == "none"
    assert reading("I'll renew the permit").confidence >= SURE


def test_only_a_bare_time_has_no_task():
    assert (reading("Friday at 5").task, due(reading("Friday at 5"))) == (Task(), "Fri 17:00")
    for text in ("the match is on Friday at 5", "see you tomorrow", "not tomorrow", "it is today"):
        found = reading(text)
        assert found.kind == "none" and found.when and found.task != Task()


def test_an_intention_that_the_rules_cannot_read_is_marked_for_a_model():
    assert reading("I owe you the receipt by Friday").unread
    assert reading("The gate lock will be ready, tomorrow at 11").unread
    assert not reading("What a lovely evening").unread


def test_an_indirect_request_holds_nobody_to_a_task():
    found = reading("Let me know when you can meet to discuss the draft agenda")
    assert (found.kind, found.task) == ("request", Task())
    assert found.confidence < SURE


@pytest.mark.parametrize(
    "text",
    [
        "I'll try to get the pump fixed by Friday",
        "You'll have the minutes by Friday",
        "Our technician will visit on Friday",
    ],
)
def test_half_a_promise_is_asked_about(text):
    found = reading(text)
    assert (found.kind, due(found)) == ("promise", "Fri 18:00")
    assert found.confidence < SURE


def test_them_stands_for_what_is_needed():
    found = reading("I need my BP medicines, can someone get them")
    assert (found.kind, found.title) == ("request", "get my BP medicines")
    assert found.confidence >= SURE


def test_a_thing_is_not_a_vendor_named_after_it():
    assert reading("मैं कल बिजली का बिल भर दूँगी", roster=["Bijli"]).person is None


def test_a_soft_undertaking_is_faint_and_a_daydream_is_nothing():
    for text, title in {
        "I was going to oil the hinge": "oil the hinge",
        "I'll probably rewire the pump room": "rewire the pump room",
        "We are looking into the charges": "look into the charges",
    }.items():
        found = reading(text)
        assert (found.kind, found.title) == ("promise", title)
        assert found.confidence < SURE
    assert reading("I'd like to repaint the bench").confidence == FAINT
    for text in (
        "Maybe I'll oil the hinge",
        "I'll probably come late",
        "I'd like to thank the guards",
        "I was going to oil the hinge but forgot",
        "He said I was going to oil the hinge",
        "Those are the skills I want to use here",
    ):
        assert reading(text).kind == "none", text


def test_a_neighbours_please_is_not_taken_for_an_adverts():
    assert reading("Please click here to update your profile").kind == "none"
    for text in (
        "Please fill in the online survey",
        "Please register your vehicles in the app",
        "Could someone help my father install the app on his mobile",
    ):
        assert reading(text).kind == "request" and reading(text).confidence >= SURE, text


def test_a_new_reminder_is_told_from_talk_of_an_old_one():
    rows = everyday_chat("reminders", "asking")
    assert len(rows) > 100
    assert not [t for kind, t in rows if (readings(t)[0].kind == "reminder") != (kind == "new")]


def test_a_later_clause_gives_its_time_to_the_one_promise():
    for text, title, deadline in [
        ("Let me book the tanker, I'll do it at 5 pm", "book the tanker", "Mon 17:00"),
        ("Count on me for the banners, I'll print them Friday", "the banners", "Fri 18:00"),
        ("Tomorrow, without fail, I'll send the photo", "send the photo", "Tue 18:00"),
    ]:
        found = reading(text)
        assert (found.kind, found.title, due(found)) == ("promise", title, deadline)


def test_a_claimed_task_is_named_without_the_claiming():
    for text, title in [
        ("Leave the banner to me", "the banner"),
        ("The samosas are on me", "The samosas"),
        ("I've got the milk run covered", "the milk run"),
        ("Prasad ki zimmedari meri", "Prasad"),
    ]:
        assert (reading(text).kind, reading(text).title) == ("promise", title)
