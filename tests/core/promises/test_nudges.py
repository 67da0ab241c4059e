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


def test_being_on_it_spares_the_alert_but_not_the_question(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    street.at("17:00")
    street.asha.receives("Coming up").tap("on_it").receives("Tell me when it's done")
    street.at("17:59")
    street.is_quiet()
    street.at("18:00")
    street.asha.receives("Is it done?")


def test_a_reminder_is_one_message_at_its_time(street):
    street.asha.says("remind me to call Mom at 7pm").receives("I'll remind you: call Mom")
    street.at("2027-03-05T12:00")
    assert f"{street.asha.receives('Reminder: call Mom').at:%d %H:%M}" == "01 19:00"


def test_a_vague_time_shows_its_assumption(street):
    street.asha.says("I'll fix the gate tomorrow").receives("no hour, so I took 6:00 pm")
    street.ravi.says("I'll water the lawn tomorrow morning").receives("to mean 9:00 am")


def test_nudges_that_are_already_past_are_left_out(street):
    street.asha.says("I'll move the car in 20 minutes").receives("Noted")
    street.at("15:20")
    street.asha.receives("Is it done?")


def test_silence_is_a_private_miss_that_can_still_be_done(street):
    street.asha.says_in_group("I'll pay the gardener at 6pm")
    street.at("2027-03-02T08:59")
    street.skip_messages()
    assert street.case()["state"] == "open"

    street.at("09:00")
    missed = street.asha.receives("marked this as missed")
    assert (street.case()["state"], street.case()["proof"]) == ("missed", None)
    street.at("2027-03-09T12:00")
    missed.tap("done").receives("a little late")
    assert street.case()["state"] == "done"


def test_a_promise_with_no_time_is_still_asked_about(street):
    street.asha.says("I'll return the library books").receives("no set time")
    street.at("2027-03-02T18:00")
    street.asha.receives("you would do this: return the library books")
    assert street.case()["due"] is None


def test_a_trigger_fires_on_arrival(street):
    street.asha.says("I'll call the plumber when I get home").receives("when I get home")
    street.ravi.says("I'm home")
    street.is_quiet()
    street.asha.says("I'm home").receives("Now is the time: call the plumber")
    street.asha.says("I'm home")


def test_quiet_hours_keep_a_chosen_time_and_drop_the_note(street):
    street.asha.says("I'll start the pump tomorrow at 6am").receives("Noted")
    street.at("08:00")
    assert f"{street.asha.receives('25 minutes left').at:%H:%M}" == "05:35"
    assert f"{street.asha.receives('Is it done?').at:%H:%M}" == "06:00"


def test_after_downtime_stale_nudges_become_one_honest_message(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    street.is_down_until("2027-03-03T12:00")
    street.at("12:00")
    street.asha.receives("I was offline", "on Mon 1 Mar at 6:00 pm", "Is it done?")
    assert street.case()["state"] == "open"


def test_a_turn_that_waited_through_downtime_comes_before_the_timers(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    street.is_down_until("2027-03-01T20:00")
    street.asha.says("Called the plumber").receives("Done: call the plumber")
