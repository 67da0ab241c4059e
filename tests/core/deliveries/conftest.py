import pytest

from doorstep.rehearsal import roads
from tests.millbrook import ZONE, plan

PEOPLE = (
    {"name": "Maria", "roles": "coordinator"},
    {"name": "Grace", "roles": "secretary"},
    {"name": "Sam", "roles": "driver"},
    {"name": "Tom", "roles": "driver"},
    {"name": "Lee"},
)
STOPS = ("Food bank", (0, 1)), ("Lee", (3.5, 1)), ("Okafor", (3.5, 2), "09:13")


@pytest.fixture
def town_of(street_of):
    def town_of(**options):
        town = street_of(*PEOPLE, zone=ZONE, **options)
        town.do(town.stage.apply([roads.use_map("sample")]))
        here = town.stage.neighbourhood
        town.roads_say = lambda feed: town.do(town.stage.apply(roads.news(feed, here)))
        town.north = plan(*STOPS, driver="Sam")

        def starts(sheet=town.north, button="yes"):
            town.maria.sends_file("plan.csv", sheet.encode()).receives("Shall I start").tap(button)
            town.maria.receives("Started")

        town.starts = starts
        return town

    return town_of


@pytest.fixture
def town(town_of):
    return town_of()


@pytest.fixture
def morning(town):
    """Seven on the day. Sam has agreed to leave at nine; Okafor has two minutes to spare."""
    town.starts()
    town.at("18:00")
    town.sam.receives("Can you drive route North", "2 stops").tap("yes")
    town.route = town.sam.receives("9:03 am Lee", "9:10 am Okafor", "google.com/maps")
    assert "Okafor" not in town.lee.receives("should come", "9:03 am").text
    town.at("07:00")
    return town
