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
