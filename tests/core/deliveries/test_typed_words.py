"""Drivers and coordinators who write rather than press."""


def test_a_driver_who_drops_out_in_words_gets_the_button(morning):
    route = morning.sam.says("sorry, can't drive today").receives("changed nothing yet", "North")
    route.tap("no").receives("find someone")
    morning.maria.receives("Sam can't drive it")


def test_done_at_a_stop_brings_its_buttons(morning):
    morning.at("08:59")
    morning.route.tap("going").receives("Next: Lee")
    for words in ("done", "delivered"):
        morning.sam.says(words).receives("with a button", "Next: Lee")
    morning.maria.says("any update?").receives("2 stops to go")


def test_a_recipient_gets_their_time_or_else_a_person_hears(morning):
    assert "Okafor" not in morning.lee.says("where is my food?").receives("9:03 am").text
    morning.at("09:10")
    morning.skip_messages()
    morning.lee.says("my delivery hasn't come").receives("held up", "coordinator")
    morning.maria.receives("Lee is asking", "North")


def test_a_driver_takes_back_a_refusal_until_another_is_asked(morning):
    morning.route.tap("no").receives("I can drive after all")
    morning.maria.receives("Sam can't drive it")
    question = morning.sam.says("I can drive after all").receives("Can you drive route North")
    morning.maria.receives("no longer needs a decision")
    question.tap("no").receives("find someone")
    morning.maria.receives("Sam can't drive it").tap("Ask Tom")
    morning.skip_messages()
    morning.sam.says("I can make it after all").receives("Someone else")


def test_earlier_and_later_count_from_the_plan(morning):
    morning.maria.says("what if we leave 15 minutes earlier").receives("8:45 am", "that works")
    morning.maria.says("leave half an hour later").receives("9:30 am", "doesn't work")
