import pytest
from msgspec.structs import replace

from benchmarks.repairs import PAIRS, by_rules, score
from core.effects import Save
from core.repairs.linking import Link
from core.repairs.places import block_of, home_key
from core.turns import File
from intents.faults.places import place_in
from tests.core.membership.test_privacy import everything_stored
from tests.core.repairs.tower import ASHA, MEENA, PEOPLE, SURESH


def people_in_each(tower):
    tower.skip_messages()
    return [case["people"] for case in tower.cases("repair") if case["state"] == "open"]


@pytest.mark.parametrize(
    "words",
    ["tower a", "Tower-A", "A wing", "A-block", "टावर ए में", "A wing 3 days", "in A-502", ""],
)
def test_every_way_of_naming_a_block_is_one_place(words):
    home = "B-101" if words else "A-304"
    assert place_in(f"no water {words}", home, {"a", "b"}).blocks == ("a",)


@pytest.mark.parametrize("home", ["A-304", "a 304", "A304", "Tower A, flat 304", "A/304"])
def test_every_way_of_writing_a_home_is_one_home(home):
    assert (home_key(home), block_of(home)) == ("a-304", "a")


def test_no_hard_pair_is_wrongly_merged_or_parted():
    count = score(by_rules, PAIRS.with_name("repair_pairs_hard.txt"))
    assert count[False, Link.SAME] == count[True, Link.APART] == 0


def test_few_labelled_pairs_are_wrongly_merged_and_few_wrongly_parted():
    count = score(by_rules)
    assert count.total() >= 100
    assert count[False, Link.SAME] == count[True, Link.APART] == 0
    assert count[True, Link.SAME] > 0.85 * sum(n for (same, _), n in count.items() if same)


@pytest.mark.parametrize(
    "words",
    [
        *("same here", "Same problem here", "Same here, A-502", "same problem in A-502"),
        *("me too", "+1", "A-502 also", "No water in A-502"),
        *("hamare yahan bhi", "हमारे यहाँ भी", "A-502 mein bhi"),
    ],
)
def test_a_neighbour_joins_in_a_few_words_and_only_the_card_changes(tower, words):
    tower.asha.says_in_group("No water in Tower A")
    tower.skip_messages()
    tower.ravi.says_in_group(words)
    tower.is_quiet()
    assert people_in_each(tower) == [["Asha", "Ravi"]]


def test_same_here_can_answer_the_card_of_a_report_made_in_private(tower):
    tower.asha.says("No water in Tower A").receives("noted")
    tower.ravi.says_in_group("same here")
    assert people_in_each(tower) == [["Asha", "Ravi"]]


def test_me_too_is_asked_about_after_a_while_and_later_is_small_talk(tower):
    tower.asha.says_in_group("No water in Tower A")
    tower.skip_messages()
    for name, words in (("Meena", "me too"), ("Suresh", "+1"), ("Asha", "+1"), ("Ravi", "1")):
        tower[name].says_in_group(words)
    tower.at("15:30")
    tower.ravi.says_in_group("me too").receives("same fault")
    tower.at("17:00")
    tower.kiran.says_in_group("+1")
    tower.is_quiet()
    assert people_in_each(tower) == [["Asha"]]


@pytest.mark.parametrize(
    ("words", "faults"),
    [
        ("No water and the lift is not working in Tower B", ["water", "lift"]),
        ("Tower B mein paani nahi hai aur lift band hai", ["water", "lift"]),
        ("No water in Tower B and the pump is not working", ["water"]),
    ],
)
def test_two_faults_in_one_sentence_are_two_repairs(tower, words, faults):
    tower.asha.says_in_group(words)
    for fault in faults:
        tower.group.receives(f"{fault} problem in Tower B")
    assert len({case["title"] for case in tower.cases()}) == len(people_in_each(tower))
    assert len(tower.cases()) == len(faults)


def test_same_here_is_small_talk_when_nothing_was_reported(tower):
    tower.ravi.says_in_group("same here")
    tower.ravi.says_in_group("any update?")
    assert tower.cases() == []


def test_same_here_from_another_block_is_asked_about(tower):
    tower.reported()
    tower.meena.says_in_group("same here").receives("same fault", "Tower A").tap("no")
    tower.group.receives("water problem in block B")
    assert people_in_each(tower) == [["Asha", "Ravi"], ["Meena"]]


@pytest.mark.parametrize(
    ("answer", "people"),
    [("yes", [["Asha", "Ravi", "Kiran"]]), ("no", [["Asha", "Ravi"], ["Kiran"]]), (None, None)],
)
def test_when_unsure_the_reporter_is_asked_and_silence_loses_nothing(tower, answer, people):
    tower.reported()
    question = tower.kiran.says("No water in my kitchen").receives("same fault")
    question.tap(answer) if answer else tower.at("16:00")
    assert people_in_each(tower) == (people or [["Asha", "Ravi"], ["Kiran"]])


@pytest.mark.parametrize(
    "words",
    ["My kitchen tap is leaking", "No water in my flat only", "Water is leaking near the fridge"],
)
def test_a_fault_in_one_flat_stays_apart_and_private(tower, words):
    tower.kiran.says_in_group(words).receives("out of the group", "A-101")
    tower.suresh.receives("fixed price")
    tower.is_quiet()
    tower.ravi.says("any update?").receives("No repair is open")
    assert "A-101" not in tower.ravi.says("/status").receives().text
    tower.reported()
    assert people_in_each(tower) == [["Kiran"], ["Asha", "Ravi"]]


def test_words_said_in_private_reach_no_neighbour(tower):
    tower.asha.says("No water in Tower A and my mother is ill")
    tower.suresh.receives("my mother is ill")
    tower.ravi.says("No water in Tower A")
    assert people_in_each(tower) == [["Asha", "Ravi"]]
    assert "mother" not in tower.card + tower.repair["title"]


def test_a_photo_with_a_caption_is_a_report_and_is_kept(tower):
    photo = File("photo-1", media_type="image/jpeg", caption="Pothole at the main gate")
    tower.do(tower.stage.take(tower.stage.turn("Asha", photo, in_group=True)))
    assert people_in_each(tower) == [["Asha"]]
    assert "photo-1" in everything_stored(tower)


def test_an_edited_report_counts_once(tower):
    tower.asha.says_in_group("No water in Tower A", ref="7")
    tower.skip_messages()
    tower.asha.says_in_group("No water in Tower A since 6", ref="7")


def test_a_split_is_never_undone_by_a_later_report_but_the_committee_can_merge(tower):
    tower.reported()
    tower.ravi.says("/split A-502").receives("Only the committee")
    tower.meena.says("/split a502").receives("of its own")
    tower.ravi.says_in_group("Still no water in Tower A")
    tower.asha.says_in_group("No water in Tower A")
    assert people_in_each(tower) == [["Asha"], ["Ravi"]]
    tower.kiran.says_in_group("No water in Tower A").receives("same fault").tap("yes")
    tower.skip_messages()
    tower.meena.says("/merge A-304").receives("Name a home from each")
    tower.meena.says("/merge A-304 A-502").receives("now one")
    assert people_in_each(tower) == [["Asha", "Ravi", "Kiran"]]


def test_a_hazard_wakes_the_committee_and_the_secretary_and_is_still_a_repair(tower_of):
    tower = tower_of(*PEOPLE, {"name": "Farah", "roles": "secretary"}, now="2027-03-01T23:30")
    tower.asha.says_in_group("Sparks from the meter room in Tower A")
    for name in ("Meena", "Farah"):
        tower.latest(name, "Danger", "Asha (A-304)", "Sparks")
    tower.latest("Asha", "alerted Meena and Farah")
    tower.ravi.says_in_group("Sparking in the A wing meter room")
    assert not [each for each in tower.unread if "Danger" in each.text]
    assert people_in_each(tower) == [["Asha", "Ravi"]]


def test_a_report_can_be_taken_back(tower):
    tower.reported()
    tower.ravi.says("withdraw my report").receives("taken back")
    assert people_in_each(tower) == [["Asha"]]


def test_a_corrected_flat_number_keeps_the_report(tower):
    tower.reported()
    tower.do(tower.stage.apply([Save(replace(tower.stage.person("Ravi"), home="A-503"))]))
    tower.suresh.says("/quote 1800")
    tower.latest("Ravi", "A-304 and A-503")
    assert people_in_each(tower) == [["Asha", "Ravi"]]


def test_someone_forgotten_leaves_no_words_and_the_repair_goes_on(tower_of):
    zubeida = {"name": "Zubeida", "home": "A-917", "free": "Mon-Fri 10:00-12:00"}
    tower = tower_of(ASHA, zubeida, MEENA, SURESH)
    tower.asha.says_in_group("No water in Tower A")
    tower.zubeida.says_in_group("No water in Tower A for my xylophone class")
    tower.zubeida.says("My geyser is leaking")
    tower.suresh.says("/quote 1800 water")
    tower.skip_messages()
    tower.zubeida.says("forget me").receives("cannot be undone").tap("yes")
    assert people_in_each(tower) == [["Asha"]]
    assert tower.repair["waiting_for"] == ["Asha"]
    stored = everything_stored(tower)
    assert [word for word in ("zubeida", "xylophone", "geyser") if word in stored] == []
