"""Each of these runs on SQLite and on a real PostgreSQL."""

import threading
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from adapters.store import tables
from core import ids
from core.effects import Save
from core.errors import InputError
from core.people import Address, Person
from core.promises.decide import decide
from core.promises.promise import Promise
from core.turns import Tap, Turn, Words
from doorstep.install import Install
from doorstep.neighbourhood import founding
from tests.program import ROOT


@pytest.fixture
def street(street_of, database_url):
    return street_of({"name": "Asha"}, {"name": "Ravi"}, database=database_url)


def damage(street):
    return street.stage.install.store.check_ledger(street.stage.neighbourhood.id)[1]


def run_sql(street, statement):
    with street.stage.install.store.begin() as db:
        result = db.execute(sa.text(statement))
        return result.all() if result.returns_rows else None


def test_the_migrations_build_the_schema_that_the_code_uses(street):
    with street.stage.install.store.begin() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []
    scripts = ScriptDirectory(str(ROOT / "adapters/store/migrations"))
    assert scripts.get_current_head() == tables.REVISION


def test_data_from_a_newer_release_is_left_alone(street, database_url):
    run_sql(street, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer Doorstep"):
        Install(database_url)


def test_cases_timers_and_buttons_outlast_a_restart(street):
    noted = street.asha.says("I'll call the plumber at 6pm").receives("Noted")
    street.restart()
    street.at("17:00")
    street.asha.receives("Coming up")
    street.restart()
    noted.tap("done").receives("Done")
    assert street.edits[-1].ref == noted.shown.ref
    assert damage(street) == []


def test_a_turn_counts_once_within_a_commit_and_across_restarts(street):
    turn = street.stage.turn("Asha", Words("/list"))
    street.stage.install.engine.take([turn, turn])
    street.restart()
    street.do(street.stage.take(turn))
    street.asha.receives("nothing open")


def test_turns_in_one_commit_see_each_other(street):
    said = ["I'll fix the gate at 6pm", "I'll fix the gate at 7pm", "Fixed the gate"]
    street.stage.install.engine.take([street.stage.turn("Asha", Words(each)) for each in said])
    street.at("15:00")
    street.asha.receives("Done")  # the two notes were no longer true, and were never sent
    assert (street.case()["state"], street.case()["due"][11:16]) == ("done", "19:00")


def test_a_call_for_help_gets_through_a_job_that_breaks(street, monkeypatch):
    engine = street.stage.install.engine
    monkeypatch.setattr(engine._rules.overhearing[0], "overhear", lambda *_: 1 / 0)
    street.asha.says("Help, I fell")
    street.ravi.receives("Asha", "called for help")
    assert engine.last_fault
    engine.last_fault = None
    street.skip_messages()


def test_a_turn_that_breaks_a_rule_takes_no_other_turn_with_it(street, monkeypatch):
    def fragile(case, input, scene):
        assert "gate" not in case.title
        return decide(case, input, scene)

    street.ravi.says("I'll paint the gate at 6pm").receives("Noted")
    monkeypatch.setitem(street.stage.install.engine._rules.decide, Promise, fragile)
    said = ["I'll call Mom at 6pm", "I'll fix the gate at 6pm"]
    engine = street.stage.install.engine
    engine.take([street.stage.turn("Asha", Words(each)) for each in said])
    street.at("17:00")
    street.asha.receives("Noted: call Mom")
    street.asha.receives("something went wrong")
    street.asha.receives("Coming up")
    assert [str(each) for each in street.stage.scheduler.examine()] == [
        "a rule raised an error; see the log"
    ]

    monkeypatch.undo()
    engine.last_fault = None
    street.at("17:01")
    street.ravi.receives("Coming up")
    assert damage(street) == []


def test_two_processes_racing_on_one_question_get_one_answer(street, database_url):
    street.asha.says_in_group("Ravi, can you return the ladder on Friday?")
    request = street.ravi.receives("Asha asks")
    turns = [street.stage.turn("Ravi", Tap(request.button(each))) for each in ("yes", "no") * 3]
    start = threading.Barrier(len(turns))

    def press(turn):
        with closing(Install(database_url, lambda: street.stage.now)) as install:
            start.wait()
            install.engine.take([turn])

    threads = [threading.Thread(target=press, args=[turn]) for turn in turns]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(run_sql(street, "SELECT 1 FROM ledger WHERE event = 'question.answered'")) == 1
    assert damage(street) == []

    street.at("15:00")
    street.skip_messages()
    request.tap("yes").receives("already chose")  # this process, too, sees what the others did


def test_one_trace_runs_from_the_sentence_to_the_end(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted").tap("done").receives("Done")
    rows = run_sql(street, "SELECT event, trace FROM ledger WHERE case_id IS NOT NULL ORDER BY seq")
    assert [event for event, _ in rows] == ["promise.tracked", "question.answered", "promise.done"]
    assert len({trace for _, trace in rows}) == 1


def test_any_change_to_the_ledger_shows(street):
    street.asha.says("I'll call the plumber at 6pm").receives("Noted").tap("done").receives("Done")
    last = "seq = (SELECT max(seq) FROM ledger)"
    columns = [column.name for column in tables.ledger.c if column.name != "seq"]
    run_sql(street, "CREATE TABLE untouched AS SELECT * FROM ledger")
    for change in (
        *(
            f"UPDATE ledger SET {name} = 'x' WHERE {which}"
            for name in columns
            for which in ("seq = 1", last)
        ),
        "UPDATE ledger SET payload = NULL, salt = NULL WHERE seq = 3",
        f"UPDATE ledger SET seq = 99 WHERE {last}",
        *(f"DELETE FROM ledger WHERE {which}" for which in ("seq = 1", "seq = 2", last, "seq > 0")),
    ):
        assert damage(street) == []
        run_sql(street, change)
        assert damage(street), change
        run_sql(street, "DELETE FROM ledger")
        run_sql(street, "INSERT INTO ledger SELECT * FROM untouched")


def test_a_commit_asks_no_more_of_the_database_for_more_neighbourhoods(street):
    install, now = street.stage.install, street.stage.now

    def statements(names):
        turns = []
        for name in names:
            here, phone = founding.found(name, "Asia/Kolkata", now), Address("web", name)
            install.store.add_neighbourhood(here)
            install.apply(here, [Save(Person(id=ids.new_id(now), name=name, linked=(phone,)))])
            turns.append(Turn(key=name, sender=phone, at=now, body=Words("I'll call Mom at 7")))
        made = []
        with install.store.begin() as db:
            sa.event.listen(db.engine, "before_cursor_execute", lambda *call: made.append(call))
        install.engine.take(turns)
        return len(made)

    assert statements("abc") == statements("defghijkl")
