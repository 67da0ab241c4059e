import pytest

from adapters.roster.cells import rules
from core.errors import InputError

RULES = rules("IN")


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        *(
            ("phone", cell, "+919876543210")
            for cell in (
                "98765 43210",
                "098765-43210",
                "919876543210",
                "0091 98765 43210",
                "9876543210.0",
                "9,876,543,210",
                "9.876543210E+09",
                "'+919876543210",
                "९८७६५४३२१०",
            )
        ),
        ("phone", "(080) 2345 6789", "+918023456789"),
        ("phone", "14155552671", "+14155552671"),
        *(("language", cell, "hi") for cell in ("HINDI", "हिन्दी", "हिंदी", "hi-IN")),
        ("language", "தமிழ்", "ta"),
        *(
            ("checkin_at", cell, "09:30")
            for cell in ("9:30", "9.3", "0930", "9:30 A.M.", "09:30:00")
        ),
        ("checkin_at", "0.375", "09:00"),
        ("checkin_at", "12 pm", "12:00"),
        ("roles", "Jt. Secretary / Volunteers", ("joint_secretary", "volunteer")),
        ("channel", "Whats App", "whatsapp"),
        ("checkin", "Phone call", "call"),
        ("trades", "Plumbing, Lift", ("plumbing", "lift")),
    ],
)
def test_cells_as_people_fill_them(column, cell, value):
    assert RULES[column](cell) == value


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        *(("phone", cell, "rounded") for cell in ("9.19877E+11", "9,88E+09", "919877000000")),
        *(("phone", cell, "not a phone") for cell in ("987654321", "96591234567", "ask Ravi")),
        ("phone", "98765 43210 / 98765 43211", "more than one"),
        ("home", "2027-02-01", "a date"),
        ("name", "????? ???", "lost in saving"),
        ("language", "Elvish", "not a language"),
        ("checkin", "yes", "call, message, visit"),
    ],
)
def test_a_cell_that_cannot_be_trusted_is_refused(column, cell, cause):
    with pytest.raises(InputError, match=cause):
        RULES[column](cell)
