import sqlalchemy as sa

from doorstep.neighbourhood.roster_rows import rows_from_objects
from tests.street import Street


def statements_to_admit(count):
    people = [{"name": f"Resident {n}", "checkin": "visit" * (n % 5 == 0)} for n in range(count)]
    with Street([{"name": "Meena"}]) as street:
        stage, statements = street.stage, []
        with stage.install.store.begin() as db:
            sa.event.listen(db.engine, "before_cursor_execute", lambda *_: statements.append(1))
        street.do(stage.admit(rows_from_objects(people, stage.neighbourhood)))
        street.skip_messages()
    return len(statements)


def test_alarms_do_not_wait_behind_a_query_for_each_row_of_an_import():
    assert 0 < statements_to_admit(100) < statements_to_admit(10) + 20
