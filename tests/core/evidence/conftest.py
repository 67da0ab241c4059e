import pytest


@pytest.fixture
def street(street_of):
    """Monday 15:00. Asha and Vikram share a home."""
    return street_of(
        {"name": "Asha", "home": "A-301"},
        {"name": "Vikram", "home": "A-301"},
        {"name": "Ravi", "home": "B-104"},
        {"name": "Meena", "home": "A-101", "roles": "secretary"},
    )
