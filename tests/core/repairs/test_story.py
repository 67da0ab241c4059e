from icalendar import Calendar


def event_in(received):
    (event,) = Calendar.from_ical(received.shown.document.content).events
    return event


def test_no_water_in_tower_a(tower):
    tower.asha.says_in_group("No water in Tower A again")
    tower.group.receives("The water problem in Tower A", "vendor's quote")
    tower.suresh.receives("No water in Tower A again", "fixed price")
    tower.ravi.says_in_group("A wing has no water")
    assert (tower.repair["state"], tower.repair["people"]) == ("open", ["Asha", "Ravi"])

    tower.suresh.says("/quote 1800").receives("₹1,800")
    for home in (tower.asha, tower.ravi):
        home.receives("Suresh", "Tue 2 Mar", "10:00", "₹1,800", "A-304 and A-502").tap("yes")
        home.receives("take this back")
    old_approval = tower.meena.receives("Approve", "Tue 2 Mar", "₹1,800")

    tower.ravi.says("/free Mon-Fri 14:00-16:00").receives("You are free")
    tower.asha.receives("no longer counts")
    old_approval.tap("yes").receives("out of date", "A-502")
    tower.ravi.receives("exception", "10:00").tap("no").receives("That's fine")
    tower.asha.receives("exception", "Tue 2 Mar", "2:00 pm").tap("yes").receives("take this back")
    old_consent = tower.ravi.receives("come into your home", "2:00 pm")
    old_consent.tap("yes").receives("take this back")
    tower.meena.receives("Approve", "2:00 pm").tap("yes").receives("Work order")
    assert tower.suresh.receives("Work order").shown.document.media_type == "application/pdf"
    assert event_in(tower.suresh.receives("For your calendar"))["status"] == "CONFIRMED"
    tower.suresh.receives("when the work")
    first = event_in(tower.asha.receives("approved"))
    tower.ravi.receives("approved")
    assert tower.stage.person("Asha").free == "Mon-Fri 10:00-12:00"
    assert tower.repair["waiting_for"] == ["Suresh"]

    tower.at("2027-03-02T15:00")
    tower.suresh.receives("Is the work done")
    tower.at("16:00")
    for told in (tower.meena, tower.ravi, tower.suresh):
        told.receives("is off", "Suresh is late")
    cancelled = event_in(tower.asha.receives("is off"))
    old_consent.tap("yes").receives("already chose")
    tower.asha.receives("exception", "Wed 3 Mar").tap("yes").receives("take this back")
    tower.ravi.receives("Wed 3 Mar").tap("yes").receives("take this back")
    tower.meena.receives("Approve", "Wed 3 Mar").tap("yes")
    events = [first, cancelled, event_in(tower.asha.receives("approved"))]
    assert [each["status"] for each in events] == ["CONFIRMED", "CANCELLED", "CONFIRMED"]
    assert len({each["uid"] for each in events}) == 1
    assert first["sequence"] < cancelled["sequence"] < events[2]["sequence"]
    tower.skip_messages()

    tower.at("2027-03-03T14:40")
    tower.suresh.says("done").receives("I'll ask each home")
    tower.asha.receives("Is it fixed").tap("yes").receives("stays open until A-502")
    assert [tower.repair[key] for key in ("state", "proof")] == ["open", "said"]
    assert "Waiting for 1 home" in tower.card
    tower.ravi.receives("Is it fixed").tap("yes")
    for told in (tower.asha, tower.ravi, tower.meena, tower.suresh):
        told.receives("confirmed by every home")
    assert [tower.repair[key] for key in ("state", "proof")] == ["done", "witnessed"]
    assert "confirmed by every home" in tower.card


def test_a_lift_takes_the_short_path_with_a_vendor_who_only_takes_calls(tower_of):
    tower = tower_of(
        {"name": "Asha", "home": "A-304"},
        {"name": "Ravi", "home": "A-502"},
        {"name": "Meena", "roles": "committee"},
        {"name": "Farah", "roles": "secretary"},
        {"name": "Gopal", "roles": "vendor", "trades": "lift", "channel": "call"},
        {"name": "Suresh", "roles": "vendor", "trades": "plumbing"},
    )
    tower.asha.says_in_group("The lift is not working")
    tower.group.receives("lift problem in block A")
    tower.gopal.receives("fixed price")
    tower.farah.receives("can't write to Gopal")
    tower.farah.says("/quote under contract").receives("under contract")
    tower.meena.receives("Gopal", "under contract", "No home needs to be entered").tap("yes")
    tower.skip_messages()
    tower.farah.says("/done")
    tower.asha.receives("Gopal says the work is done").tap("yes")
    assert not [each for each in tower.unread if each.to == tower.ravi.id]
    assert tower.repair["state"] == "done"
    tower.skip_messages()


def test_the_committee_gets_a_digest_on_monday_and_none_in_an_empty_week(tower):
    tower.closed()
    tower.asha.says("still broken")
    tower.everyone_consents().tap("yes")
    tower.suresh.says("/done")
    for name in ("Asha", "Ravi"):
        tower.latest(name, "Is it fixed").tap("yes")
    tower.skip_messages()
    tower.at("2027-03-08T09:00")
    tower.meena.receives(
        "Closed: 1. Spent: ₹1,800",
        "water problem in Tower A: 2 times",
        "Suresh: 1 done, 0 late or missed, 1 not fixed",
    )
    tower.at("2027-04-30T09:00")
    assert tower.stage.install.store.next_timer() is None
