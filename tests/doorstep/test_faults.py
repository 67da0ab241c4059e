"""The fault run of benchmarks/faults/, with each fault once, and the oracle that judges it."""

import psycopg
import pytest

from benchmarks.faults import oracle
from benchmarks.faults.run import finished_run
from benchmarks.faults.stories import TURNS_A_STREET


def broken_promises(violations):
    return {violation.partition(":")[0] for violation in violations}


@pytest.mark.timeout(900)
def test_nothing_is_lost_or_done_twice_and_the_oracle_would_notice():
    with finished_run(turns=7 * TURNS_A_STREET) as run:
        assert oracle.violations(run) == []

        with psycopg.connect(run.city.database_url, autocommit=True) as db:

            def judged_after(change):
                db.execute(change)
                return broken_promises(oracle.in_the_store(run))

            db.execute("CREATE TEMP TABLE one AS SELECT * FROM cases WHERE kind = 'repair' LIMIT 1")
            assert judged_after("DELETE FROM cases WHERE id = (SELECT id FROM one)") == {"lost"}
            assert judged_after("INSERT INTO cases SELECT * FROM one") == set()
            db.execute("UPDATE one SET id = 'again'")
            assert judged_after("INSERT INTO cases SELECT * FROM one") == {"twice"}
            assert judged_after("DELETE FROM cases WHERE id = 'again'") == set()

            db.execute("CREATE TEMP TABLE entry AS SELECT * FROM ledger WHERE case_id > '' LIMIT 1")
            db.execute("UPDATE entry SET seq = 1000000")
            assert judged_after("INSERT INTO ledger SELECT * FROM entry") == {"twice"}
            assert broken_promises(oracle.in_the_ledger(run)) == {"ledger"}

        street = run.streets[0]
        owner, book, _ = street.mentions[0]
        owner.receive(f"I have that one: {book}.", {})
        assert broken_promises(oracle.on_the_phones(run)) == {"twice"}
        owner.heard.clear()
        street.alarms[0].to.heard.clear()
        assert broken_promises(oracle.on_the_phones(run)) == {"lost", "alarm"}
