def test_saying_it_again_amends_it_and_voids_the_old_buttons(street):
    first = street.asha.says("I'll pay the electricity bill tomorrow at 11").receives("Noted")
    street.asha.says("I'll pay the electricity bill on Friday at 5pm").receives(
        "Changed", "Fri 5 Mar"
    )
    assert street.case()["due"] == "2027-03-05T17:00:00+05:30"

    first.tap("no").receives("out of date", "Fri 5 Mar")
    assert street.case()["state"] == "open"
    street.at("2027-03-05T15:59")


def test_both_times_can_be_kept(street):
    street.asha.says("remind me to take the tablets at 6pm").receives("remind")
    street.asha.says("remind me to take the tablets at 9pm").receives("Changed").tap("keep_both")
    street.skip_messages()
    assert sorted(case["due"][11:16] for case in street.cases()) == ["18:00", "21:00"]


def test_a_similar_task_is_another_promise(street):
    for task in ("call Mom", "call Mom's doctor", "pay the water bill", "pay the gas bill"):
        street.asha.says(f"I'll {task} tomorrow at 11").receives("Noted")
    assert len(street.cases()) == 4


def test_change_time_offers_times_and_takes_a_typed_one(street):
    noted = street.asha.says("I'll fix the gate tomorrow at 11").receives("Noted")
    noted.tap("change").receives("When would you like")
    street.asha.says("4pm").receives("Changed", "tomorrow (Tue 2 Mar) at 4:00 pm")


def test_later_snoozes_by_a_button(street):
    street.asha.says("remind me to call Mom at 7pm")
    street.at("19:00")
    street.asha.receives("remind")
    street.asha.receives("Reminder").tap("later").receives("When").tap("8:00 pm").receives(
        "Changed"
    )
    street.at("20:00")
    street.asha.receives("Reminder: call Mom")


def test_snooze_cancel_and_list_in_plain_words(street):
    street.asha.says("I'll fix the gate tomorrow at 11").receives("Noted")
    street.asha.says("snooze until Friday at 5pm").receives("Changed", "Fri 5 Mar")
    street.asha.says("I'll call Mom at 7pm").receives("Noted")
    listed = street.asha.says("/list").receives("call Mom", "fix the gate")
    assert listed.text.index("call Mom") < listed.text.index("fix the gate")

    street.asha.says("cancel the gate").receives("dropped it: fix the gate")
    assert [case["state"] for case in street.cases()] == ["cancelled", "open"]


def test_not_a_promise_undoes_it(street):
    street.asha.says("I'll fix the gate tomorrow").receives("Noted").tap("no").receives("dropped")
    street.at("2027-03-09T12:00")
    assert street.case()["state"] == "cancelled"


def test_a_time_in_small_talk_moves_nothing(street):
    street.asha.says("I'll fix the gate tomorrow at 11").receives("Noted")
    street.asha.says("the match starts at 7pm")
    street.asha.says_in_group("7pm")
    assert street.case()["due"] == "2027-03-02T11:00:00+05:30"


def test_an_edited_message_amends_its_promise(street):
    street.asha.says_in_group("I'll fix the gate tomorrow at 11", ref="m").receives("Noted")
    street.asha.says_in_group("I'll paint the fence tomorrow at 4pm", ref="m").receives("Changed")
    assert (street.case()["title"], street.case()["due"][11:16]) == ("paint the fence", "16:00")

    street.asha.says_in_group("never mind", ref="m").receives("You changed your message").tap(
        "done"
    )
    street.asha.receives("Done")
    street.asha.says_in_group("I'll paint the fence tomorrow at 5pm", ref="m")
    assert street.case()["state"] == "done"


def test_a_repeat_keeps_its_wall_time_across_a_clock_change(street_of):
    street = street_of({"name": "Asha"}, zone="America/New_York", now="2027-03-12T12:00")
    street.asha.says("remind me to walk the dog every day at 9am").receives("every day")
    street.at("2027-03-15T10:00")
    times = [street.asha.receives("walk the dog").at.isoformat() for _ in range(3)]
    assert times == [
        f"2027-03-{day}T09:00:00-0{hours}:00" for day, hours in ((13, 5), (14, 4), (15, 4))
    ]


def test_done_twice_does_not_close_next_weeks_too(street):
    street.asha.says("I'll take the bins out every Monday at 8pm").receives("every Monday")
    street.asha.says("Took the bins out").receives("Done")
    street.asha.says("Took the bins out").receives("couldn't match")
    assert sorted((c["state"], c["due"][:10]) for c in street.cases()) == [
        ("done", "2027-03-01"),
        ("open", "2027-03-08"),
    ]


def test_cancelling_a_repeat_stops_the_series(street):
    street.asha.says("I'll take the bins out every day at 8pm")
    street.at("20:00")
    street.skip_messages()
    street.asha.says("cancel the bins").receives("dropped")
    street.at("2027-03-20T12:00")
    assert {case["state"] for case in street.cases()} == {"cancelled"}


def test_a_new_time_goes_to_the_last_promise_mentioned_but_cancel_asks(street):
    street.asha.says("I'll fix the gate tomorrow at 11").receives("Noted")
    street.asha.says("I'll call the plumber at 5pm").receives("Noted")
    street.asha.says("actually make it 6pm").receives("Changed: call the plumber", "6:00 pm")
    street.asha.says("cancel").receives("Which one")


def test_twice_a_day_is_said_back_and_kept(street):
    street.asha.says("remind me to take my tablets every day at 8am and 8pm").receives(
        "2 times a day"
    )
    street.at("2027-03-02T21:00")
    assert [street.asha.receives("tablets").at.hour for _ in range(3)] == [20, 8, 20]


def test_snoozing_never_brings_the_deadline_forward(street):
    street.asha.says("I'll fix the gate at 6pm")
    street.at("17:35")
    street.skip_messages()
    street.asha.says("snooze 10 minutes").receives("5:45 pm", "still due", "6:00 pm")
    street.at("18:00")
    assert street.asha.receives("You asked me to remind you").at.minute == 45
    street.asha.receives("It's time")


def test_a_bare_cancel_long_afterwards_asks_first(street):
    street.asha.says("I'll fix the gate on Friday").receives("Noted")
    street.at("19:00")
    street.asha.says("never mind").receives("cancel this one?").tap("yes").receives("dropped")


def test_a_time_already_past_is_not_blamed_on_an_outage(street):
    street.asha.says("I'll fix the gate today at 2pm").receives("Noted")
    street.asha.receives("already passed")


def test_done_answers_the_question_just_asked(street):
    street.asha.says("I'll put the bins out every Monday at 8pm").says(
        "I'll pay the rent on Friday"
    )
    street.at("20:05")
    street.skip_messages()
    street.asha.says("done").receives("Done: put the bins out")


def test_done_the_morning_after_closes_the_missed_turn_of_a_repeat(street):
    street.asha.says("I'll put the bins out every Monday at 8pm")
    street.at("2027-03-02T10:00")
    street.skip_messages()
    assert "next is yesterday" not in street.asha.says("list").receives("Missed").text
    street.asha.says("done").receives("a little late")
    assert [case["state"] for case in street.cases()] == ["done", "open"]


def test_start_brings_the_buttons_that_could_not_be_sent_before(street):
    street.asha.says_in_group("I'll fix the gate on Friday")
    street.skip_messages()
    street.asha.says("/start").receives("Just write")
    street.asha.receives("missed this", "fix the gate").tap("done").receives("Done")


def test_the_done_command_with_other_words_says_that_nothing_matches(street):
    street.asha.says("/done water bill").receives("couldn't match")


def test_words_that_turn_out_to_be_no_promise_stay_out_of_the_cases_and_the_ledger(street):
    street.asha.says_in_group("I need to renew my passport by Friday").receives("Shall I").tap("no")
    with street.stage.install.store.begin() as db:
        kept = db.exec_driver_sql(
            "SELECT body || questions FROM cases UNION SELECT payload FROM ledger"
        )
        assert "passport" not in str(kept.all())
