def test_a_promise_in_the_group_is_noted_in_private_nudged_and_closed(street):
    street.asha.says_in_group("I'll take the water bill to the office tomorrow at 11")
    noted = street.asha.receives(
        "take the water bill to the office, tomorrow (Tue 2 Mar) at 11:00 am"
    )
    assert noted.choices == ["done", "change", "no"]
    assert [reaction.text for reaction in street.reactions] == ["✍"]

    street.at("11:00")
    note = street.asha.receives("Coming up at 11:00 am")
    alert = street.asha.receives("25 minutes left")
    question = street.asha.receives("Is it done?")
    assert [f"{each.at:%H:%M}" for each in (note, alert, question)] == ["10:00", "10:35", "11:00"]
    assert (note.shown.silent, alert.shown.silent) == (True, False)

    question.tap("done").receives("Done: take the water bill")
    assert (street.case()["state"], street.case()["proof"]) == ("done", "said")
    assert street.edits[-1].text.endswith("✓ Done")
    street.at("2027-04-15T12:00")
