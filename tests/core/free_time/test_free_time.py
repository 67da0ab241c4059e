from datetime import date

TUESDAY, SATURDAY, NEXT_TUESDAY = date(2027, 3, 2), date(2027, 3, 6), date(2027, 3, 9)


def free_days(street):
    return [
        day
        for day in (TUESDAY, SATURDAY, NEXT_TUESDAY)
        if street.stage.person("Asha").is_free_on(day)
    ]


def test_what_someone_says_replaces_the_rosters_hours(street_of):
    street = street_of({"name": "Asha", "free": "Sat 09:00-18:00"})
    assert free_days(street) == [SATURDAY]
    street.asha.says("/free Tue 14:00-16:00").receives("Noted")
    assert free_days(street) == [TUESDAY, NEXT_TUESDAY]
    street.asha.says("/free purple").receives("couldn't make out")
    assert free_days(street) == [TUESDAY, NEXT_TUESDAY]


def test_tomorrow_stays_the_day_it_meant(street):
    street.asha.says("I'm free tomorrow 2 to 4").receives("Noted")
    street.at("2027-03-08T12:00")
    street.asha.says("/language hindi")
    street.skip_messages()
    asha = street.stage.person("Asha")
    assert [slot.day for slot in asha.availability.dated] == [TUESDAY]
    assert asha.hours_from(TUESDAY) and asha.hours_from(SATURDAY) is None
