import atheris

from tests.fuzz.seeded import fuzz

with atheris.instrument_imports(include=["adapters"]):
    from adapters.roster.cells import rules
    from adapters.roster.entries import HEADINGS, read_entries
    from adapters.sheets.table import read_table

PLAIN = 'name,phone,home,language,roles,checkin_at\nAsha,98765 43210,B-1,hi,"owner, secy",9.30 am\n'
KEPT = "Tower A\nFlat;First Name;Contact;Check-in time\n101;Renée;9.87654321E+09;0,375\nTower B\n"


def read(content):
    read_entries(read_table(content, HEADINGS).rows, rules("IN") | {"free": str})


if __name__ == "__main__":
    fuzz(read, [PLAIN, KEPT.encode("cp1252"), PLAIN.replace(",", "\t").encode("utf-16")])
