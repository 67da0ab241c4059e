import sqlite3
from contextlib import closing

from tests.core.introductions.neighbours import ASHA, DOROTHY, booked, has_card, proposed


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        return "\n".join(db.iterdump())


def test_notes_can_be_read_corrected_and_erased_and_leave_no_copy(street_of, tmp_path):
    street = street_of(ASHA, database=f"sqlite:///{tmp_path / 'd.db'}")
    has_card(street.asha, "I love chess. I have lupus.")
    street.asha.says("/about I owe the bank").receives("card is unchanged")
    street.asha.says("/notes").receives("1. I love chess. I have lupus.", "2. I owe the bank")
    street.skip_messages()
    assert stored(tmp_path / "d.db").count("lupus") == 1
    street.asha.says("/unnote 1").receives("Erased")
    assert "lupus" not in stored(tmp_path / "d.db")
    street.asha.says("erase my notes").receives("Erased")
    street.asha.says("/notes").receives("no notes")


def test_a_forgotten_person_leaves_no_card_notes_or_meeting(street_of, tmp_path):
    street = street_of(ASHA, DOROTHY, database=f"sqlite:///{tmp_path / 'd.db'}")
    booked(street)
    question = street.dorothy.says("/forgetme").receives()
    question.tap("yes")
    street.asha.receives("A neighbour has left")
    street.skip_messages()
    left = stored(tmp_path / "d.db")
    assert [word for word in ("Dorothy", "garment", "9876543211") if word in left] == []


def test_someone_who_said_yes_hears_that_it_is_off_when_the_other_is_forgotten(street):
    proposed(street)[0].tap("yes").receives("I'll tell you")
    street.dorothy.says("/forgetme").receives().tap("yes").receives()
    street.asha.receives("A neighbour has left")


def test_my_data_includes_the_notes_and_the_card(street):
    has_card(street.asha, "I love chess. I have lupus.")
    street.asha.says("/mydata").receives("lupus")
    street.asha.receives("I love chess")
    street.skip_messages()


def test_an_edit_voids_the_earlier_draft_and_is_guarded_too(street):
    first = street.asha.says("/about I love chess").receives("Here is a card")
    edited = street.asha.says("/card Ask me about chess. I have lupus.").receives(
        "leave out health"
    )
    assert "Ask me about chess" in edited.text and "lupus" not in edited.text
    first.tap("yes").receives("out of date", "Ask me about chess")


def test_a_paste_that_arrives_in_pieces_is_all_notes(street):
    street.asha.says("About me: I love chess. " + "Life is long. " * 200).receives("Here is a card")
    street.asha.says("I'll have surgery on Friday. I will sell the car on Monday. I teach yoga.")
    assert "surgery" not in street.asha.receives("I teach yoga", "I love chess").text
    assert street.cases() == []
    street.at("15:01")
    street.asha.says("I'll pay the bill on Friday").receives("Noted")
