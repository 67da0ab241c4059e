def states(street):
    return [case["state"] for case in street.cases()]


def promises_two_things(street):
    for words in ("I'll pay the bill at 5pm", "I'll call the plumber at 6pm"):
        street.asha.says(words).receives("Noted")


def test_both_done_closes_what_its_button_lists_and_no_more(street):
    promises_two_things(street)
    street.asha.says("dono ho gaye").receives("all of these").tap("no").receives("nothing")
    question = street.asha.says("both done").receives("pay the bill", "call the plumber")
    street.asha.says("I'll buy milk at 7pm").receives("Noted")
    assert states(street) == ["open"] * 3
    question.tap("yes").receives("Done")
    street.asha.receives("Done")
    assert states(street) == ["done", "done", "open"]
    street.asha.says("all done").receives("Done: buy milk")


def test_cancel_all_spares_what_was_done_meanwhile(street):
    promises_two_things(street)
    question = street.asha.says("cancel all my reminders").receives("cancel all of these")
    street.asha.says("paid the bill").receives("Done")
    question.tap("yes").receives("call the plumber")
    assert states(street) == ["done", "cancelled"]


def test_thinking_a_request_over_is_no_promise(street):
    street.ravi.says_in_group("Asha, can you bring the ladder by 5pm?")
    street.asha.receives("Ravi asks")
    for words in ("I'll ask my husband", "let me check and tell you", "dekh ke batati hoon"):
        street.asha.says(words).receives("Take your time", "bring the ladder")
    street.asha.says_in_group("I'll check and get back to you tonight").receives("Take your time")
    assert states(street) == ["proposed"]
    street.asha.says("I'll ask the plumber to fix the tap").receives("Noted")


def test_a_bare_let_me_check_in_the_group_is_only_talk(street):
    street.asha.says_in_group("let me check")
    assert states(street) == []
