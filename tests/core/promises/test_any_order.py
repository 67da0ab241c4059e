"""Whatever people do, in whatever order, a promise is never dropped and never falsely ticked."""

from contextlib import ExitStack
from datetime import timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.street import Street

NAMES = st.sampled_from(["Asha", "Ravi"])
WORDS = [
    "I'll fix the gate at 6pm",
    "I'll fix the gate tomorrow",
    "I'll water the plants every day at 8am",
    "remind me to call Mom in 10 minutes",
    "I'll post the letter when I get home",
    "Ravi, can you fix the gate tomorrow?",
    "Asha, I'll return your ladder",
    "I'm home",
    "yes",
    "snooze",
    "cancel",
    "9pm",
    "done",
    "Fixed the gate",
]


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.street = self.stack.enter_context(Street([{"name": "Asha"}, {"name": "Ravi"}]))
        self.buttons = []

    def teardown(self):
        self.street.skip_messages()
        self.stack.close()

    def finished(self):
        return {case["id"] for case in self.street.cases() if case["state"] == "done"}

    @rule(name=NAMES, words=st.sampled_from(WORDS), in_group=st.booleans())
    def say(self, name, words, in_group):
        before = self.finished()
        self.street[name].says(words, in_group=in_group)
        assert len(self.finished() - before) <= (words in ("done", "Fixed the gate"))

    @precondition(lambda self: self.buttons)
    @rule(name=NAMES, back=st.integers(0, 12))
    def tap(self, name, back):
        owner, data = self.buttons[-1 - back % len(self.buttons)]
        before = self.street.cases()
        self.street[name].presses(data)
        assert owner == self.street[name].id or self.street.cases() == before
        after = self.street.cases()
        self.street[name].presses(data)
        assert self.street.cases() == after

    @rule(minutes=st.sampled_from([5, 40, 200, 1500]))
    def wait(self, minutes):
        before, stage = self.finished(), self.street.stage
        self.street.do(stage.move_to(stage.now + timedelta(minutes=minutes)))
        assert self.finished() == before

    @invariant()
    def nothing_is_dropped_or_said_in_public(self):
        street, stage = self.street, self.street.stage
        assert all(shown.to != street.group.id for shown in street.unread)
        self.buttons += [(shown.to, b.data) for shown in street.unread for b in shown.buttons]
        street.skip_messages()
        assert stage.install.engine.last_fault is None
        for file in stage.install.store.all_cases(stage.neighbourhood.id):
            standing = file.case.standing()
            if file.case.listed:
                assert standing.state not in ("open", "proposed") or standing.wake_at > stage.now
                assert (standing.state == "done") == (standing.proof is not None)


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=40, stateful_step_count=25)
