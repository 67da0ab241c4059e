PROMISE = "I'll fix the gate tomorrow at 11"


def test_the_named_persons_button_decides(street):
    street.asha.says(PROMISE, forwarded=True).receives("Who said this?").tap("Ravi")
    street.asha.receives("I've asked Ravi")
    assert street.cases() == []
    street.ravi.receives("Asha passed this on", "fix the gate").tap("yes")
    street.ravi.receives("Noted: fix the gate")
    street.asha.receives("Ravi said yes")
    assert street.case()["people"] == ["Ravi"]


def test_a_no_or_silence_tracks_nothing_and_the_forwarder_hears(street):
    for answers in (True, False):
        street.asha.says(PROMISE, forwarded=True).receives("Who").tap("Ravi").receives("asked")
        asked = street.ravi.receives("your words")
        if answers:
            asked.tap("no").receives("left it")
        else:
            street.at("2027-03-02T16:00")
        street.asha.receives("not keeping track")
    assert street.cases() == []


def test_among_many_the_name_is_typed_and_namesakes_are_told_apart(street_of):
    crowd = [{"name": f"Resident{n}"} for n in range(9)]
    ravis = [{"name": "Ravi Rao", "home": "A-1"}, {"name": "Ravi Shah"}]
    street = street_of({"name": "Asha"}, *ravis, *crowd)
    street.asha.says(PROMISE, forwarded=True).receives("Send me their name")
    street.asha.says("Gopal").receives("anyone called Gopal")
    street.asha.says("it was ravi").receives("Who said").tap("Ravi Rao, A-1").receives("asked")
    street["Ravi Rao"].receives("your words")


def test_ones_own_words_need_the_button_too(street):
    street.asha.says(PROMISE, forwarded=True).receives("Who").tap("mine").receives("Noted")


def test_forwarded_commands_and_small_talk_do_nothing(street):
    street.asha.says(PROMISE).receives("Noted")
    for words in ("/cancel", "forget me", "good morning"):
        street.asha.says(words, forwarded=True)
    assert street.case()["state"] == "open"
