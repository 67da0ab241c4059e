from core.promises.making import MOST_UNANSWERED


def ask(street):
    street.asha.says("Ravi, can you send me the minutes by 6pm?").receives("I've asked Ravi")
    return street.ravi.receives("Asha asks")


def test_the_askers_words_are_quoted_with_their_name(street):
    ask(street).tap("yes").receives("Noted: “send me the minutes” (for Asha)")
    street.asha.receives("Ravi said yes: “send me the minutes”,")
    street.at("17:00")
    street.ravi.receives("Coming up", "“send me the minutes” (for Asha)")


def test_never_mind_withdraws_the_request_and_not_an_older_promise(street):
    street.asha.says("I'll pay the rent on Friday").receives("Noted")
    street.at("16:00")
    asked = ask(street)
    street.asha.says("never mind").receives("I've told Ravi")
    street.ravi.receives("Asha no longer needs this")
    asked.tap("yes").receives("out of date")
    assert [case["state"] for case in street.cases()] == ["open", "cancelled"]


def test_a_request_can_be_withdrawn_after_the_yes_by_the_asker_alone(street):
    ask(street).tap("yes")
    street.skip_messages()
    street.meena.says("cancel the minutes").receives("nothing open")
    street.asha.says("cancel the minutes").receives("I've told Ravi")
    street.ravi.receives("no longer needs")
    street.at("19:00")


def test_a_new_time_for_a_request_is_asked_afresh(street):
    asked = ask(street)
    street.asha.says("make it 7pm").receives("I've asked Ravi", "7:00 pm")
    street.ravi.receives("Asha asks", "7:00 pm")
    asked.tap("yes").receives("out of date")


def test_nobody_can_be_flooded_with_requests(street):
    for number in range(MOST_UNANSWERED):
        street.asha.says(f"Ravi, can you bring box{number} tomorrow?")
    street.skip_messages()
    street.asha.says("Ravi, can you bring the ladder tomorrow?").receives("haven't sent")
