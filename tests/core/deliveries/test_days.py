from functools import partial

import msgspec
import pytest

from core.deliveries.day import Delivery
from core.effects import Remove
from core.turns import File, Words
from tests.millbrook import closure, plan, rss, wzdx

SHORT_DETOUR = closure((1.2, 1), (1.8, 1))
LONG_DETOUR = wzdx(closure((1, 1), (3, 1)), closure((3, 0), (3, 2)))


def day(town):
    return town.cases("delivery")[-1]


def stored(town):
    files = town.stage.install.store.all_cases(town.stage.neighbourhood.id)
    return msgspec.json.encode([each.case for each in files if isinstance(each.case, Delivery)])


def decision(town):
    town.roads_say(LONG_DETOUR)
    assert town.maria.receives("is in blue").shown.document.content.startswith(b"\x89PNG")
    return town.maria.receives("needs your decision", "Okafor would be 1 minute late")


def test_a_day_on_which_nothing_goes_wrong(morning):
    morning.roads_say(wzdx(closure((0, 3), (1, 3))))
    morning.at("09:00")
    morning.sam.receives("time to set off").tap("going")
    first = morning.sam.receives("Next: Lee")
    first.tap("done")
    morning.lee.receives("Sam says").tap("yes").receives("Thank you")
    last = morning.sam.receives("Next: Okafor")
    first.tap("done").receives("already")
    last.tap("done").receives("last stop")
    assert (day(morning)["state"], day(morning)["proof"]) == ("done", "said")
    assert b"-79.9" not in stored(morning)


def test_nobody_home_and_a_parcel_that_never_came_reach_the_coordinator(morning):
    morning.at("08:59")
    morning.route.tap("going").receives("Next: Lee").tap("done")
    morning.lee.receives("Have you got it").tap("no").receives("told the coordinator")
    morning.maria.receives("Lee says their delivery has not arrived")
    morning.sam.receives("Next: Okafor").tap("no").receives("last stop")
    morning.maria.receives("Okafor: nobody home")
    assert day(morning)["state"] == "missed"


def test_a_detour_is_told_once_and_so_is_its_end(morning):
    morning.roads_say(wzdx(SHORT_DETOUR))
    morning.sam.receives("Water main", "9:05 am Lee, via", "Oak Street", "waypoints")
    morning.roads_say(wzdx(SHORT_DETOUR, closure((0, 3), (1, 3))))
    morning.is_quiet()
    morning.roads_say(wzdx())
    morning.sam.receives("clear now", "9:03 am Lee")


def test_an_option_is_shown_before_it_is_approved(morning):
    decision(morning).tap("Change the order")
    preview = morning.maria.receives("that works", "9:04 am Okafor")
    morning.maria.says("yes").receives("that works")
    morning.is_quiet()
    preview.tap("yes").receives("Done")
    morning.sam.receives("Maria has changed the plan", "9:04 am Okafor")
    morning.lee.receives("time has changed", "9:11 am")
    morning.at("08:59")


def test_an_approval_is_refused_if_the_roads_have_changed_since(morning):
    morning.maria.says("/reorder Okafor")
    preview = morning.maria.receives("Go to Okafor first: that works")
    morning.roads_say(wzdx(closure((3.2, 1), (3.8, 1))))
    morning.skip_messages()
    preview.tap("yes").receives("doesn't work", "no open way to Lee")
    morning.maria.receives("needs your decision")


def test_silence_climbs_and_the_driver_is_warned_before_leaving(morning):
    decision(morning)
    morning.at("07:41")
    morning.maria.receives("still waiting")
    morning.grace.receives("is in blue")
    morning.grace.receives("still waiting", "Okafor")
    morning.at("08:44")
    morning.maria.receives("still waiting")
    morning.grace.receives("still waiting")
    morning.at("08:45")
    morning.sam.receives("nobody has decided", "Okafor would be", "Maria and Grace")
    morning.roads_say(wzdx())
    morning.maria.receives("no longer needs")
    morning.grace.receives("no longer needs")
    morning.sam.receives("clear now")


def test_a_coordinator_who_cannot_be_reached_is_passed_over_at_once(morning):
    morning.stage.phones.switched_off.add(morning.maria.id)
    morning.roads_say(LONG_DETOUR)
    morning.grace.receives("is in blue")
    morning.grace.receives("Okafor would be")


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("what if we drop Okafor", "Drop Okafor: that works"),
        ("what if we leave at 8:30", "Leave at 8:30 am: that works"),
        ("what if we leave at 9:30", "doesn't work"),
        ("/depart North at 6 am", "already passed"),
        ("/window Okafor until 11", "Allow Okafor until 11:00 am: that works"),
        ("/window Okafor until 9:05", "Okafor would be 6 minutes late"),
        ("reorder route North", "another order: that works"),
        ("/drop Smith", "Which stop?"),
    ],
)
def test_what_if_in_words(morning, words, answer):
    morning.maria.says(words).receives(answer)


def test_only_those_in_charge_change_the_plan_and_a_recipient_sees_only_their_stop(morning):
    morning.sam.says("/drop Okafor").receives("no deliveries under way that you can change")
    assert "Okafor" not in morning.lee.says("/list").receives("9:03 am").text


def test_a_new_start_time_needs_the_drivers_yes_again(morning):
    morning.maria.says("/depart 8:30").receives("that works").tap("yes").receives("Done")
    morning.sam.receives("Can you drive", "8:30 am")


def test_a_dropped_recipient_is_told_or_else_named(morning):
    morning.maria.says("/drop Okafor").receives("works").tap("yes").receives("can't reach Okafor")
    morning.sam.receives("Drop Okafor")
    morning.maria.says("/drop Lee").receives("no stops left").tap("yes").receives("Done")
    morning.lee.receives("can't come")
    morning.sam.receives("no longer needed")
    assert day(morning)["state"] == "cancelled"


def test_a_stop_is_handed_to_another_driver(town):
    south = plan(
        ("Food bank", (0, 1)), ("Diaz", (0.5, 0)), route="South", driver="Tom", headed=False
    )
    town.starts(town.north + south)
    town.at("18:00")
    town.sam.receives("Can you").tap("yes")
    town.tom.receives("Can you").tap("yes")
    town.skip_messages()
    town.maria.says("/hand Okafor to Tom").receives("Route South", "Okafor").tap("yes")
    town.maria.receives("Done")
    assert "am Okafor" not in town.sam.receives("Hand Okafor to Tom").text
    town.tom.receives("am Okafor", "am Diaz")


def test_a_drivers_word_is_a_notice(morning):
    morning.sam.says("elm street is blocked between second avenue and fourth avenue")
    morning.sam.receives("Thank you")
    morning.sam.receives("route has changed")
    morning.sam.says("Elm Street is open again").receives("checking the routes again")
    morning.sam.receives("clear now")


def test_a_notice_that_cannot_be_placed_is_a_persons_to_judge(morning):
    morning.roads_say(rss("Road closed by the old mill"))
    morning.maria.receives("is in blue")
    morning.maria.receives("can't place", "old mill").tap("open").receives("ignore that notice")
    morning.roads_say(rss("Road closed by the old mill", "Pine Street closed"))
    morning.at("08:59")


def test_a_notice_that_does_not_say_can_be_treated_as_shut(morning):
    morning.roads_say(wzdx(closure((1.2, 1), (1.8, 1), vehicle_impact="unknown")))
    morning.maria.receives("is in blue")
    morning.maria.receives("can't tell").tap("closed").receives("as shut")
    morning.sam.receives("route has changed")


def test_a_driver_who_declines_is_replaced(town):
    town.starts()
    town.at("18:00")
    town.sam.receives("Can you").tap("no").receives("Thanks for saying")
    town.maria.receives("Sam can't drive").tap("Ask Tom").receives("asking them")
    town.tom.receives("Can you drive")
    town.at("21:00")
    town.maria.receives("Tom has not said")


def test_a_driver_who_never_starts_is_escalated_and_the_day_ends_missed(morning):
    morning.at("09:15")
    morning.sam.receives("time to set off")
    morning.maria.receives("Sam has not set off")
    morning.at("15:59")
    morning.skip_messages()
    morning.at("16:00")
    morning.maria.receives("Lee: not confirmed", "Okafor: not confirmed")
    assert day(morning)["state"] == "missed"


def test_people_who_leave_the_roster_leave_the_route(morning):
    morning.do(morning.stage.apply([Remove(morning.lee.id)]))
    assert "Lee" not in morning.sam.receives("One stop has been taken off").text
    morning.do(morning.stage.apply([Remove(morning.sam.id)]))
    morning.maria.receives("no driver")


def test_a_new_plan_replaces_the_old_until_someone_sets_off(morning):
    morning.starts()
    morning.sam.receives("has been replaced")
    morning.lee.receives("plan has changed")
    morning.sam.receives("Can you drive").tap("yes").receives("Route North").tap("going")
    morning.skip_messages()
    morning.starts()
    morning.maria.receives("kept the earlier plan")
    assert [each["state"] for each in morning.cases("delivery")] == [
        "cancelled",
        "open",
        "cancelled",
    ]


def test_a_weekly_plan_keeps_its_time_across_a_clock_change(town):
    town.starts(button="weekly")
    town.is_down_until("2027-03-15T17:00")
    town.at("17:01")
    town.skip_messages()
    town.at("18:00")
    town.sam.receives("Tue, Mar 16", "9:00 am")
    assert len(town.cases("delivery")) == 2


def test_a_sheet_that_cannot_be_used_is_answered_with_the_cause(town):
    town.maria.sends_file("plan.csv", town.north.replace("Sam", "Zed").encode())
    town.maria.receives("nobody on the roster is called 'Zed'")
    assert not town.cases("delivery")


def test_a_sheet_sent_with_the_words_any_order_is_put_in_order(town, monkeypatch):
    monkeypatch.setattr("doorstep.rehearsal.stage.File", partial(File, caption="Any order is fine"))
    stops = ("Food bank", (0, 1)), ("Okafor", (3.5, 2)), ("Lee", (3.5, 1), "09:05")
    town.starts(plan(*stops, driver="Sam"))
    town.at("18:00")
    town.sam.receives("Can you drive").tap("yes")
    town.sam.receives("9:03 am Lee", "9:10 am Okafor")
    town.skip_messages()


def test_a_sheet_whose_order_misses_a_window_is_put_in_order_and_says_so(town):
    stops = ("Food bank", (0, 1)), ("Okafor", (3.5, 2)), ("Lee", (3.5, 1), "09:05")
    town.maria.sends_file("plan.csv", plan(*stops, driver="Sam").encode())
    town.maria.receives("in an order that suits its times: Lee and Okafor", "Shall I start")


def test_a_sheet_whose_order_works_is_left_as_it_is(town):
    stops = ("Food bank", (0, 1)), ("Okafor", (3.5, 2)), ("Lee", (3.5, 1))
    town.maria.sends_file("plan.csv", plan(*stops, driver="Sam").encode())
    assert "order" not in town.maria.receives("Shall I start").text


def test_a_coordinator_who_works_late_is_answered_at_once(town):
    town.at("23:00")
    town.starts()
    town.maria.says("/reorder Okafor").receives("that works").tap("yes").receives("Done")
    town.at("07:00")
    town.sam.receives("Can you drive")


def test_a_whole_route_is_offered_to_another_driver(morning):
    morning.maria.says("/hand North to Zed").receives("to whom?")
    morning.maria.says("/hand North to Tom").receives("asking them")
    morning.sam.receives("no longer needed")
    assert "Lee" not in morning.tom.receives("Can you drive route North").text
    morning.route.tap("going").receives("out of date")


def test_a_route_that_never_left_is_not_asked_about_every_hour(town):
    town.starts()
    town.at("2027-03-02T09:59")
    town.skip_messages()
    town.at("13:00")
    assert len([m for m in town.unread if m.to == town.maria.id and "waiting" in m.text]) == 2
    town.skip_messages()


def test_a_change_that_was_being_checked_does_not_bring_back_the_old_driver(morning):
    stage = morning.stage
    for words in ("/reorder North", "/hand North to Tom"):  # both before the check comes back
        morning.run(stage.intake.submit([stage.turn("Maria", Words(words))]))
    morning.at("07:00")
    morning.maria.receives("asking them")
    asked, preview = morning.tom.receives("Can you drive"), morning.maria.receives("that works")
    preview.tap("yes")
    morning.skip_messages()
    asked.tap("yes").receives("Okafor")
    morning.skip_messages()
