"""`doorstep outbox`, on a street whose phones fail."""

import json

import pytest
from typer.testing import CliRunner

from core.effects import Remove, Tell
from core.errors import InputError
from core.messages import Message, Phrase
from core.ports.store import Changes
from doorstep import install
from doorstep.cli import app


@pytest.fixture
def database_url(home):
    home.mkdir()
    return f"sqlite:///{home / 'doorstep.db'}"


@pytest.fixture
def street(street_of, database_url, monkeypatch):
    return street_on(street_of, database_url, monkeypatch)


def street_on(street_of, database_url, monkeypatch):
    street = street_of({"name": "Asha"}, {"name": "Ravi"}, database=database_url)
    plain = install.Install
    monkeypatch.setenv("DOORSTEP_DATABASE_URL", database_url)
    monkeypatch.setattr(
        install, "Install", lambda url, **more: plain(url, lambda: street.stage.now, **more)
    )
    return street


def outbox(*arguments, exit_code=0):
    result = CliRunner().invoke(app, ["outbox", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return json.loads(result.stdout) if "--json" in arguments else " ".join(result.stdout.split())


def retry_all(street):
    """Phones work again. Gives the reasons why some were not sent."""
    street.stage.phones.switched_off.clear()
    verdicts = outbox("retry", "--all", "--json")
    street.do(street.stage.move_to(street.stage.now))
    return [each["why_not"] for each in verdicts]


def misses_a_nudge(street):
    noted = street.asha.says("I'll pay the water bill at 6 pm").receives("Noted")
    street.stage.phones.switched_off.add(street.asha.id)
    street.at("17:05")
    return noted


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_nudge_that_gave_up_is_sent_once_and_its_button_works(
    kind, street_of, database_url, monkeypatch, request
):
    if kind == "postgresql":
        database_url = request.getfixturevalue("postgres_server").new_database()
    street = street_on(street_of, database_url, monkeypatch)
    assert outbox("list") == "No message has given up."
    misses_a_nudge(street)
    (letter,) = outbox("list", "--json")
    assert (letter["to"], letter["title"], letter["retry"]) == ("Asha", "pay the water bill", True)
    assert "can be retried" in outbox("list")
    assert letter["about"] == "Promise: a question"

    assert retry_all(street) == [None]
    assert retry_all(street) == []
    street.asha.receives("Coming up", "water bill").tap("done").receives("Done")


def test_a_nudge_for_what_has_been_done_since_is_not_sent(street):
    noted = misses_a_nudge(street)
    street.stage.phones.switched_off.clear()
    noted.tap("done").receives("Done")
    assert retry_all(street) == ["its question is settled"]
    (letter,) = outbox("list", "--json")
    assert "not sent: its question is settled" in outbox("retry", letter["id"], exit_code=1)


def test_only_the_latest_of_several_nudges_is_sent(street):
    misses_a_nudge(street)
    street.at("17:40")
    assert [bool(reason) for reason in retry_all(street)] == [True, False]
    street.asha.receives("20 minutes left")


def test_nothing_is_sent_while_its_case_has_a_timer_to_fire(street):
    street.stage.phones.switched_off.add(street.asha.id)
    street.asha.says("I'll pay the water bill at 6 pm")
    street.is_down_until("2027-03-01T17:10")
    assert "waiting for `doorstep serve`" in outbox("list", "--json")[0]["why_not"]


def test_a_retry_that_waits_is_withdrawn_like_any_message(street):
    noted = misses_a_nudge(street)
    street.stage.phones.switched_off.clear()
    outbox("retry", "--all")
    noted.tap("done").receives("Done")


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [
        (lambda street: street.at("16:00"), None),
        (lambda street: street.at("2027-03-02T15:01"), "its time has passed"),
        (
            lambda street: street.ravi.says("I'll fix the gate tomorrow").receives("Noted"),
            "things have moved on since",
        ),
        (
            lambda street: street.do(street.stage.apply([Remove(street.asha.id)])),
            "its reader is not on the roster",
        ),
    ],
)
def test_news_is_sent_only_while_nothing_can_have_changed_it(street, meanwhile, reason):
    street.stage.phones.switched_off.add(street.asha.id)
    street.do(street.stage.apply([Tell(street.asha.id, Phrase("watchdog.over"))]))
    street.at("15:01")
    meanwhile(street)
    assert retry_all(street) == [reason]
    if reason is None:
        street.asha.receives()


def test_news_of_a_case_follows_that_case_alone(street):
    noted = street.asha.says("I'll pay the water bill at 6 pm").receives("Noted")
    street.stage.phones.switched_off.add(street.asha.id)
    noted.tap("done")
    street.at("15:01")
    street.ravi.says("I'll fix the gate tomorrow").receives("Noted")
    assert retry_all(street) == [None]
    street.asha.receives("Done: pay the water bill")


def test_news_that_its_case_has_overtaken_is_not_sent(street):
    noted = street.asha.says("I'll pay the water bill at 6 pm").receives("Noted")
    news = Message(text=Phrase("watchdog.over"), to=street.asha.id, case_id=street.case()["id"])
    here = street.stage.neighbourhood
    with street.stage.install.store.transaction() as tx:
        (locked,) = tx.lock([here.id])
        tx.save(street.stage.now, (), [Changes(here, locked.head, messages=[news])], ())
    street.stage.phones.switched_off.add(street.asha.id)
    street.at("15:10")
    assert outbox("list", "--json")[0]["retry"]
    street.stage.phones.switched_off.clear()
    noted.tap("done").receives("Done")
    assert retry_all(street) == ["things have moved on since"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "or --all"), ([1, "--all"], "either"), ([77], "number 77")]
)
def test_a_wrong_retry_is_named(street, arguments, cause):
    with pytest.raises(InputError, match=cause):
        outbox("retry", *arguments)
