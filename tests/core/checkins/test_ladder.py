from itertools import pairwise


def today(street):
    return street.cases("checkin")[0]


def clock(received):
    return f"{received.at:%H:%M}"


def test_a_key_ends_the_morning_and_disturbs_nobody(street):
    street.at("09:00")
    call = street.lakshmi.receives("Are you well?")
    assert (call.choices, call.shown.channel) == (["fine", "help", "skip"], "call")
    call.tap("fine").receives("Thank you")
    street.at("23:00")
    assert (today(street)["state"], today(street)["proof"]) == ("done", "said")
    assert today(street)["due"] == "2027-03-01T09:00:00+05:30"


def test_four_tries_then_responders_in_order_and_the_family_within_the_hour(unanswered):
    street = unanswered
    assert [clock(call) for call in street.calls] == ["09:00", "09:10", "09:20", "09:30"]
    assert "Key with Meena" in street.knock.text
    street.at("10:00")
    asked = [
        street[name].receives("has not answered") for name in ("Meena", "Sunita", "Joseph", "Arjun")
    ]
    assert [clock(each) for each in asked] == ["09:46", "09:52", "09:52", "10:00"]
    assert "Ravi +919876543210 and Meena +919876543211" in asked[-1].text


def test_i_cant_climbs_at_once(unanswered):
    unanswered.knock.tap("no").receives("asking someone else")
    assert clock(unanswered.meena.receives("Can you knock?")) == "09:40"


def test_an_undeliverable_message_climbs_at_once(street):
    street.stage.phones.switched_off |= {street.ravi.id, street.meena.id}
    street.at("09:40")
    assert clock(street.sunita.receives("has not answered")) == "09:40"
    street.skip_messages()


def test_an_empty_rung_climbs_at_once(enrolled):
    street = enrolled(others=[{"name": "Arjun", "roles": "contact"}], responders="", key_holder="")
    street.at("09:40")
    assert clock(street.arjun.receives("has not answered")) == "09:40"
    street.skip_messages()


def test_a_check_in_message_that_cannot_arrive_is_no_try(enrolled):
    street = enrolled(checkin="message", channel="telegram", phone="")
    street.stage.phones.switched_off.add(street.lakshmi.id)
    street.at("09:00")
    street.ravi.receives("could not get a message to Lakshmi")


def test_going_is_not_fine(unanswered):
    street = unanswered
    street.knock.tap("going").receives("tell me how you find Lakshmi")
    street.at("09:55")
    street.ravi.receives("How is Lakshmi?")
    street.is_quiet()
    assert (today(street)["state"], today(street)["waiting_for"]) == ("open", ["Ravi"])

    street.at("10:05")
    for name in ("Meena", "Sunita", "Joseph", "Arjun"):
        street[name].receives("has not answered")


def test_everyone_who_was_alerted_gets_the_all_clear_and_late_taps_learn_who_settled_it(unanswered):
    street = unanswered
    street.at("09:46")
    street.meena.receives("Can you knock?").tap("going")
    street.ravi.receives("Meena is going")
    street.meena.receives("how you find").tap("fine").receives("told everyone")
    street.ravi.receives("All clear: Meena says that Lakshmi is all right")
    assert (today(street)["state"], today(street)["proof"]) == ("done", "witnessed")

    street.knock.tap("going").receives("Meena settled")
    street.at("23:00")
    assert today(street)["state"] == "done"


def test_words_never_stand_an_alarm_down(unanswered):
    street = unanswered
    street.ravi.says("she's fine").receives("confirm with a button")
    street.ravi.says("yes").receives("answer with a button")
    street.sunita.says("I spoke to Lakshmi").receives("confirm with a button")
    again = street.lakshmi.says("I'm fine").receives("please press")
    street.lakshmi.says_aloud(again.button("fine")).receives("please press")
    assert today(street)["state"] == "open"

    street.calls[0].tap("fine").receives("already chose")
    street.lakshmi.says("I'm fine").receives("please press").tap("fine").receives("Thank you")
    street.ravi.receives("All clear")


def test_the_last_rung_repeats_hourly_by_call_through_midnight(unanswered):
    street = unanswered
    street.at("2027-03-02T08:00")
    to_arjun = [shown for shown in street.unread if shown.to == street.arjun.id]
    gaps = {later.at - shown.at for shown, later in pairwise(to_arjun)}
    assert (len(to_arjun), max(gaps).seconds) == (23, 3600)
    assert {shown.channel for shown in to_arjun[1:]} == {"call"}
    assert today(street)["state"] == "open"
    street.skip_messages()


def test_the_next_mornings_key_ends_yesterdays_alarm_too(unanswered):
    street = unanswered
    street.at("2027-03-02T08:59")
    street.skip_messages()
    street.at("09:00")
    (call,) = [m for m in street.unread if "daily check-in" in m.text]
    street.skip_messages()
    street.lakshmi.presses(call.buttons[0].data)
    street.arjun.receives("All clear")
    street.skip_messages()
    assert [case["state"] for case in street.cases("checkin")] == ["done", "done"]


def test_yesterdays_key_does_not_answer_today(street):
    street.at("09:10")
    street.lakshmi.receives()
    yesterday = street.lakshmi.receives()
    yesterday.tap("fine").receives("Thank you")
    street.at("09:00")
    street.lakshmi.receives("Are you well?")
    yesterday.tap("fine").receives("already chose")
    street.sunita.receives("Nobody has agreed to knock")
    assert [case["state"] for case in street.cases("checkin")] == ["done", "open"]


def test_when_everyone_says_no_it_turns_to_other_neighbours_and_keeps_asking(enrolled):
    others = [
        {"name": "Ravi"},
        {"name": "Meena"},
        {"name": "Arjun"},
        {"name": "Kiran", "home": "B-103"},
    ]
    street = enrolled(others=others)
    street.at("09:40")
    for name in ("Ravi", "Meena", "Arjun"):
        street[name].receives("has not answered").tap("no").receives("Thank you")
    street.kiran.receives("has not answered").tap("no").receives("Everyone I can ask")
    street.skip_messages()
    street.at("10:40")
    for name in ("Ravi", "Meena", "Arjun", "Kiran"):
        street[name].receives("Nobody has answered yet")
    street.skip_messages()


def test_overdue_alarms_go_out_after_downtime(street):
    street.at("09:00")
    street.is_down_until("2027-03-01T12:00")
    street.at("12:00")
    for name in ("Ravi", "Meena", "Sunita", "Arjun"):
        street[name].receives("has not answered")
    street.skip_messages()


def test_mornings_that_never_ran_are_reported(street):
    street.is_down_until("2027-03-03T08:00")
    street.at("08:00")
    street.sunita.receives("did not run", "Mon 1 Mar")
    street.arjun.receives("did not run")
    street.skip_messages()
    street.at("09:00")
    street.lakshmi.receives("Are you well?")
