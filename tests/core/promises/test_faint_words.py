SOFT = "I'd like to repaint the bench"


def test_a_soft_undertaking_passes_in_the_group(street):
    street.asha.says_in_group(SOFT)
    street.asha.says_in_group("I'd like to repaint the bench on Sunday")
    assert not street.cases() and not street.reactions


def test_in_private_it_is_asked_about(street):
    asked = street.asha.says(SOFT).receives("repaint the bench")
    assert street.case()["state"] == "proposed"
    asked.tap("yes")
    street.skip_messages()
    assert street.case()["state"] == "open"


def test_it_takes_on_nobodys_request(street):
    street.ravi.says_in_group("Can someone water the plants?")
    street.asha.says_in_group("I was going to do that myself")
    street.asha.says("I was going to do that myself")
    assert not street.cases("promise") and not street.reactions


def test_nobody_is_asked_who_said_a_faint_request(street):
    street.asha.says("It would be good to hear your thoughts on the draft", forwarded=True)
    assert not street.cases()
