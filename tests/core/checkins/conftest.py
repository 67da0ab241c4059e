import pytest

LAKSHMI = {
    "name": "Lakshmi",
    "home": "B-102",
    "channel": "call",
    "phone": "+918023456789",
    "checkin": "call",
    "checkin_at": "09:00",
    "contact": "Arjun",
    "responders": "Ravi, Meena",
    "key_holder": "Meena",
}
OTHERS = [
    {"name": "Ravi", "home": "B-104", "roles": "volunteer", "phone": "+919876543210"},
    {"name": "Meena", "home": "B-201", "roles": "volunteer", "phone": "+919876543211"},
    {"name": "Sunita", "roles": "secretary"},
    {"name": "Joseph", "roles": "joint_secretary"},
    {"name": "Arjun", "roles": "contact", "phone": "+14155550123"},
]


@pytest.fixture
def unenrolled(street_of):
    def street(others=OTHERS, now="2027-03-01T07:00", database="sqlite://", **elder):
        return street_of(LAKSHMI | elder, *others, now=now, database=database)

    return street


@pytest.fixture
def enrolled(unenrolled):
    """A street where Lakshmi has said yes. Nobody else has answered anything."""

    def street(**options):
        street = unenrolled(**options)
        street.lakshmi.receives("Is that all right?").tap("yes")
        street.unread[:] = [m for m in street.unread if "visit" in m.text and "daily" not in m.text]
        return street

    return street


@pytest.fixture
def street(enrolled):
    return enrolled()


@pytest.fixture
def unanswered(street):
    """09:40, when Ravi is asked to knock."""
    street.at("09:40")
    street.calls = [street.lakshmi.receives("Are you well?") for _ in range(4)]
    street.knock = street.ravi.receives("Lakshmi (B-102) has not answered 4 calls since 9:00 am")
    return street


@pytest.fixture
def well_this_morning(enrolled):
    """It is 15:00, after a morning on which she was well."""
    street = enrolled(channel="telegram", checkin="message")
    street.at("09:00")
    street.lakshmi.receives().tap("fine")
    street.at("15:00")
    street.skip_messages()
    return street
