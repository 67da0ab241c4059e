"""Makes a large install from a small one, by copying in SQL all that its cases left behind."""

import sqlalchemy as sa

from adapters.store import database

# What differs in each copy. Its ids sort before the real ones, as older ids do, and it has
# another owner, since a million promises are made by many people and not by a few.
COPIES = {
    "cases": {"id": "{older} || id", "wake_at": "wake_at + {copy} * 1000000"},
    "case_tags": {"tag": "{older} || tag", "case_id": "{older} || case_id"},
    "ledger": {"seq": "seq - 1000000000 + {copy} * 1000", "case_id": "{older} || case_id"},
    "outbox": {"id": None, "case_id": "{older} || case_id", "receipt": "{older} || receipt"},
    "seen": {"key": "key || {older}"},
}


def multiply(database_url, times):
    engine = database.connect(database_url)
    on_sqlite = engine.name == "sqlite"
    with engine.begin() as db:
        if on_sqlite:
            db.exec_driver_sql("PRAGMA cache_size=-1000000")
        for table, changed in COPIES.items():
            names = [column["name"] for column in sa.inspect(db).get_columns(table)]
            values = {name: value for name in names if (value := changed.get(name, name))}
            of_cases = "WHERE case_id IN (SELECT id FROM first_cases)" * ("case_id" in names)
            of_cases = "WHERE kind = 'promise'" if table == "cases" else of_cases
            if table == "seen":
                of_cases = "WHERE key LIKE 'telegram%%'"
            db.exec_driver_sql(
                f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table} {of_cases}"
            )
            copying = (
                f"INSERT INTO {table} ({', '.join(values)}) "
                f"SELECT {', '.join(values.values())} FROM first_{table}"
            )
            for copy in range(1, times):
                db.exec_driver_sql(copying.format(copy=copy, older=f"'0{copy:04}'"))
    if not on_sqlite:  # what the server would have done by itself over the months
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql("VACUUM ANALYZE")
            db.exec_driver_sql("CHECKPOINT")
    engine.dispose()


def timers_and_bytes(database_url):
    engine = database.connect(database_url)
    size = (
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if engine.name == "sqlite"
        else "SELECT pg_database_size(current_database())"
    )
    with engine.begin() as db:
        timers = "SELECT count(wake_at) FROM cases WHERE kind = 'promise'"
        found = db.scalar(sa.text(timers)), db.scalar(sa.text(size))
    engine.dispose()
    return found
