import pytest

from tests.sensors import Device


@pytest.fixture
def street(street_of):
    lakshmi = {"name": "Lakshmi", "checkin": "message", "checkin_at": "09:00", "responders": "Ravi"}
    street = street_of(lakshmi, {"name": "Ravi"}, {"name": "Meena", "roles": "secretary"})
    street.lakshmi.receives().tap("yes")
    street.skip_messages()
    return street


def heard_by(street, name):
    return [(shown.at, shown.text) for shown in street.unread if shown.to == street[name].id]


def test_an_alert_says_what_the_sensor_saw_and_that_it_settles_nothing(street):
    kettle = Device(street, "kettle", "Lakshmi")
    street.at("07:15")
    kettle.senses()
    street.at("09:45")
    street.ravi.receives("Can you knock", "kettle sensed something", "7:15 am", "does not tell us")
    street.skip_messages()


def test_a_sensor_never_stands_an_alarm_down_or_slows_it(street):
    kettle = Device(street, "kettle", "Lakshmi")
    street.at("09:45")
    assert "kettle" not in street.ravi.receives("Can you knock").text
    due = street.run(street.stage.next_due())
    kettle.senses()
    street.ravi.receives("kettle sensed something")
    kettle.senses()
    assert not heard_by(street, "Ravi")
    assert street.run(street.stage.next_due()) == due
    street.at("12:00")
    street.meena.receives("Can you knock", "kettle")
    assert [case["state"] for case in street.cases("checkin")] == ["open"]
    street.skip_messages()


def test_a_call_for_help_gets_no_comfort(street):
    kettle = Device(street, "kettle", "Lakshmi")
    street.at("09:05")
    kettle.senses()
    street.lakshmi.says("help, I have fallen")
    kettle.senses()
    assert heard_by(street, "Ravi")
    assert not [shown for shown in street.unread if "kettle" in shown.text]
    street.skip_messages()


def test_last_nights_movement_is_no_comfort(street):
    kettle = Device(street, "kettle", "Lakshmi")
    street.at("21:00")
    kettle.senses()
    street.at("09:45")
    assert "kettle" not in street.ravi.receives("Can you knock").text
    street.skip_messages()
