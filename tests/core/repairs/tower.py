"""A street with a tower, a committee and a plumber, and ways to reach each stage of a repair."""

from core.effects import Save
from core.repairs.policy import RepairPolicy
from tests.street import Street

MORNINGS = "Mon-Fri 10:00-12:00"
ASHA = {"name": "Asha", "home": "A-304", "free": MORNINGS}
RAVI = {"name": "Ravi", "home": "A-502", "free": MORNINGS}
KIRAN = {"name": "Kiran", "home": "A-101", "free": MORNINGS}
MEENA = {"name": "Meena", "home": "B-101", "roles": "committee"}
SURESH = {"name": "Suresh", "roles": "vendor"}
PEOPLE = (ASHA, RAVI, KIRAN, MEENA, SURESH)


class Tower(Street):
    @property
    def repair(self):
        (only,) = self.cases("repair")
        return only

    @property
    def card(self):
        return [shown.text for shown in self.edits if shown.to == self.group.id][-1]

    def settings(self, **values):
        self.do(self.stage.apply([Save(RepairPolicy(**values))]))

    def latest(self, name, *words):
        """Their newest unread message that holds the words, passing over their others."""
        resident = self[name]
        mine = [each for each in self.unread if each.to == resident.id]
        found = [each for each in mine if all(word in each.text for word in words)]
        assert found, f"{name} got {[each.text for each in mine]}"
        self.unread = [found[-1], *(each for each in self.unread if each.to != resident.id)]
        return resident.receives(*words)

    def reported(self):
        self.asha.says_in_group("No water in Tower A")
        self.ravi.says_in_group("no water in A wing")
        self.skip_messages()

    def quoted(self):
        self.reported()
        self.suresh.says("/quote 1800").receives("₹1,800")

    def everyone_consents(self):
        """Gives the committee's question."""
        for name in ("Asha", "Ravi"):
            self.latest(name, "come into your home").tap("yes")
        approval = self.latest("Meena", "Approve this repair?")
        self.skip_messages()
        return approval

    def booked(self):
        self.quoted()
        self.everyone_consents().tap("yes")
        self.skip_messages()

    def said_done(self):
        self.booked()
        self.suresh.says("/done").receives("I'll ask each home")

    def closed(self):
        self.said_done()
        for name in ("Asha", "Ravi"):
            self.latest(name, "Is it fixed").tap("yes")
        self.skip_messages()
