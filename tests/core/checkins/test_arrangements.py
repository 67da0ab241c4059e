from msgspec.structs import replace

from core.effects import Remove, Save


def answers_calls(street, days, after="09:00"):
    """The days of the month on which she was rung."""
    rung = []
    for _ in range(days):
        street.at("08:59")
        street.at(after)
        for shown in [m for m in street.unread if "Are you well?" in m.text][-1:]:
            rung.append(shown.at.astimezone(street.zone).day)
            street.lakshmi.presses(shown.buttons[0].data)
        street.unread[:] = [
            m for m in street.unread if m.to == street.arjun.id or "7 days" in m.text
        ]
    return rung


def test_nothing_starts_without_her_button_and_the_secretary_hears(unenrolled):
    street = unenrolled()
    street.lakshmi.receives("a phone call at 9:00 am")
    street.lakshmi.says("yes").receives("answer with a button")
    street.at("2027-03-02T12:00")
    street.sunita.receives("has not agreed")
    street.lakshmi.receives("Is that all right?")
    street.at("2027-04-01T12:00")
    assert street.cases() == []


def test_a_no_is_respected_and_she_can_change_her_mind(unenrolled):
    street = unenrolled()
    street.lakshmi.receives().tap("no").receives("quite all right")
    street.sunita.receives("does not want")
    street.at("2027-03-05T08:00")
    street.lakshmi.says("start check-ins").receives("Is that all right?").tap("yes")
    street.skip_messages()
    assert answers_calls(street, 1) == [5]


def test_responders_are_asked_and_the_secretary_hears_if_none_accepts(unenrolled):
    street = unenrolled()
    street.lakshmi.receives().tap("yes").receives("We start today", "ring 112")
    street.arjun.receives("daily “all well”")
    for name in ("Ravi", "Meena"):
        street[name].receives("may I ask you to knock?", "Key with Meena").tap("no")
    street.sunita.receives("Nobody has agreed")


def test_the_family_hears_all_well_only_with_her_consent_and_in_their_own_day(unenrolled):
    street = unenrolled()
    arjun = street.stage.person("Arjun")
    street.lakshmi.receives().tap("yes").receives("We start")
    street.arjun.receives("daily “all well”").tap("yes").receives("asking Lakshmi")
    consent = street.lakshmi.receives("May I tell them?")
    street.skip_messages()
    answers_calls(street, 1)
    street.is_quiet()

    consent.tap("yes")
    street.arjun.receives("If one day it doesn't come, please ring")
    street.do(street.stage.apply([Save(replace(arjun, zone="Europe/London"))]))
    answers_calls(street, 1)
    street.is_quiet()
    street.at("12:30")
    street.arjun.receives("All well: Lakshmi", "3:30 am")
    answers_calls(street, 6)
    street.at("12:30")
    assert any("Last week with Lakshmi: 7 check-ins" in shown.text for shown in street.unread)
    street.skip_messages()


def test_she_can_check_in_early(street):
    street.lakshmi.says("I'm fine").receives("Thank you")
    street.at("23:00")
    assert [(case["state"], case["proof"]) for case in street.cases()] == [("done", "said")]


def test_fine_at_midnight_does_not_cancel_the_morning(street):
    answers_calls(street, 1)
    street.at("00:30")
    street.lakshmi.says("I'm fine").receives("Glad")
    assert answers_calls(street, 1) == [2]


def test_away_needs_a_button_and_resumes_by_itself(street):
    question = street.lakshmi.says("/away until Friday").receives("start again on Fri 5 Mar")
    assert answers_calls(street, 1) == [1]
    question.tap("yes")
    street.arjun.receives("start again on Fri 5 Mar")
    assert answers_calls(street, 5) == [5, 6]


def test_key_three_skips_tomorrow_only(street):
    street.at("09:00")
    street.lakshmi.receives().tap("skip").receives("start again on Wed 3 Mar")
    street.skip_messages()
    assert answers_calls(street, 3) == [3, 4]


def test_the_contact_can_pause_with_no_date_and_is_reminded(street):
    street.ravi.says("/pause Lakshmi").receives("Only the person")
    street.arjun.says("pause check-ins for Lakshmi").receives("until you tell me").tap("yes")
    for name in ("Arjun", "Ravi", "Meena", "Sunita"):
        street[name].receives("paused for now")
    assert answers_calls(street, 8) == []
    street.arjun.receives("still paused").tap("yes").receives("are on")
    assert answers_calls(street, 1) == [9]


def test_she_can_withdraw(street):
    street.lakshmi.says("stop check-ins").receives("for good").tap("yes")
    for name in ("Lakshmi", "Arjun", "Ravi", "Meena", "Sunita"):
        street[name].receives("have come to an end")
    street.at("2027-04-01T12:00")


def test_repeated_late_mornings_are_pointed_out_once(street):
    answers_calls(street, 5, after="09:25")
    street.sunita.receives("3 of the last 7 days")


def test_a_responder_who_leaves_mid_alarm_is_passed_over_at_once(unanswered):
    unanswered.do(unanswered.stage.apply([Remove(unanswered.ravi.id)]))
    unanswered.meena.receives("Can you knock?")


def test_the_ladder_is_shown_in_plain_words(street):
    street.ravi.says("/ladder").receives("4 times", "40 minutes", "7 hours")
