"""Whatever people do, in whatever order, nobody spends or enters without a current yes.

It watches only what the phones show, so it does not lean on the state that it is checking.
"""

import re
from contextlib import ExitStack
from datetime import timedelta
from unittest.mock import patch

from hypothesis import Phase, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from doorstep.documents import MAKERS
from tests.core.repairs.tower import PEOPLE, Tower

HOMES = {"A-304": "Asha", "A-502": "Ravi", "A-101": "Kiran"}
WORDS = [
    ("Kiran", "No water in Tower A"),
    ("Ravi", "/free Mon-Fri 14:00-16:00"),
    ("Ravi", "/free Mon-Fri 10:00-12:00"),
    ("Asha", "still broken"),
    ("Asha", "yes"),
    ("Asha", "I withdraw my consent"),
    ("Meena", "yes"),
    ("Meena", "/enter A-101"),
    ("Suresh", "/quote 1800"),
    ("Suresh", "/quote 2500"),
    ("Suresh", "/delay"),
    ("Suresh", "/done"),
]


def terms_in(text):
    found = re.search(r"(\d+ \w{3})\)? at ([\d:]+ \w+).*\nCost: (₹[\d,]+\d).*", text)
    return found and (*found.groups(), tuple(re.findall(r"A-\d+", found[0])))


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        # Nobody reads the PDF here, and it takes longer to make than all the rest.
        self.stack.enter_context(patch.dict(MAKERS, work_order=lambda data, reader: None))
        self.tower = self.stack.enter_context(Tower(PEOPLE))
        self.questions = []
        self.tapped = set()
        self.yeses = set()

    def teardown(self):
        self.tower.skip_messages()
        self.stack.close()

    @initialize(rounds=st.integers(0, 2))
    def quoted(self, rounds):
        self.tower.quoted()
        self.read_the_phones()
        self.agree(rounds)

    def name(self, shown):
        return self.tower.stage.neighbourhood.name_of(shown.to)

    def press(self, shown, button):
        name, terms, edits = self.name(shown), terms_in(shown.text), len(self.tower.edits)
        self.tapped.add(shown.ref)
        self.tower[name].presses(button.data)
        counted = any("✓" in each.text for each in self.tower.edits[edits:])
        if counted and terms and button.choice == "yes":
            self.yeses.add((name, terms))
        elif counted and "take this back" in shown.text:
            self.yeses = {yes for yes in self.yeses if yes[0] != name}
        self.read_the_phones()

    @rule(who_and_words=st.sampled_from(WORDS))
    def say(self, who_and_words):
        self.tower[who_and_words[0]].says(who_and_words[1])

    @precondition(lambda self: self.questions)
    @rule(back=st.integers(0, 8), which=st.integers(0, 2))
    def tap_anything(self, back, which):
        shown = self.questions[-1 - back % len(self.questions)]
        self.press(shown, shown.buttons[which % len(shown.buttons)])

    @rule(rounds=st.integers(1, 3))
    def agree(self, rounds):
        for _ in range(rounds):
            for shown in self.questions[-5:]:
                if shown.ref not in self.tapped and shown.buttons[0].choice == "yes":
                    self.press(shown, shown.buttons[0])

    @rule(hours=st.sampled_from([1, 20, 50]))
    def wait(self, hours):
        stage, before = self.tower.stage, self.tower.cases("repair")[-1]["state"]
        self.tower.do(stage.move_to(stage.now + timedelta(hours=hours)))
        assert self.tower.cases("repair")[-1]["state"] == before

    @invariant()
    def read_the_phones(self):
        tower = self.tower
        for shown in tower.unread:
            if shown.text.startswith("Work order") and self.name(shown) == "Suresh":
                event("a work order")
                terms = terms_in(shown.text)
                needed = {"Meena", *(HOMES[home] for home in terms[-1])}
                assert {(name, terms) for name in needed} <= self.yeses
                self.yeses.clear()  # none of them can authorise another visit
        self.questions += [shown for shown in tower.unread if shown.buttons]
        tower.skip_messages()
        assert tower.stage.install.engine.last_fault is None
        for file in tower.stage.install.store.all_cases(tower.stage.neighbourhood.id):
            standing = file.case.standing()
            if file.case.listed and standing.state == "open":
                assert standing.wake_at > tower.stage.now
                assert standing.waiting_for
                assert set(standing.waiting_for) <= {each.person for each in file.questions}


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=25, stateful_step_count=20, phases=[Phase.generate])
