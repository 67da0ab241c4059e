"""Whatever people do, in whatever order, somebody finds out."""

import re
from contextlib import ExitStack
from datetime import timedelta
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from core.cases import Proof, State
from core.checkins.checkin import CheckIn, Way
from core.effects import Remove
from tests.core.checkins.conftest import LAKSHMI, OTHERS
from tests.street import Street

HOUR = timedelta(hours=1)
HELPERS = [row["name"] for row in OTHERS]
HER_WORDS = ["I'm fine", "I fell", "yes", "away until Friday", "stop check-ins", "start check-ins"]
THEIR_WORDS = [
    "she's fine",
    "I spoke to Lakshmi",
    "done",
    "yes",
    "000000",
    "Lakshmi aunty has fallen",
    "I'll visit Lakshmi aunty today",
    "/pause Lakshmi",
    "/end Lakshmi",
    "/code",
]
SAYS_ALL_IS_WELL = ("fine", "skip", "cared_for", "I vouch for it")
ENDS_THE_WORRY = re.compile("All clear|Nothing more is needed|no need to look in")


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.buttons, self.code = [], "111111"
        self.before, self.alerted, self.last_asked = {}, {}, {}
        self.was_cut_off = set()

    def teardown(self):
        self.stack.close()

    @initialize(
        way=st.sampled_from(["call", "message", "visit"]),
        missing=st.sets(st.sampled_from(HELPERS), max_size=4),
        minutes=st.sampled_from([160, 300, 120, 0]),
    )
    def enrol(self, way, missing, minutes):
        rows = [row for row in OTHERS if row["name"] not in missing]
        elder = LAKSHMI | {"checkin": way, "responders": "", "key_holder": ""}
        elder["contact"] = "" if "Arjun" in missing else "Arjun"
        database = f"sqlite:///{self.stack.enter_context(TemporaryDirectory())}/doorstep.db"
        street = Street([elder, *rows], now="2027-03-01T07:00", database=database)
        self.street, self.stage = self.stack.enter_context(street), street.stage
        self.elder = street.lakshmi.id
        street.lakshmi.receives().tap("yes")
        street.unread[:] = [m for m in street.unread if "daily" not in m.text]
        self.check()
        self.wait(minutes)

    def helper(self, number):
        others = [
            each for each in self.stage.neighbourhood.people.values() if each.id != self.elder
        ]
        return self.street[others[number % len(others)].name]

    def has_helpers(self):
        return len(self.stage.neighbourhood.people) > 1

    @rule(words=st.sampled_from(HER_WORDS))
    def she_says(self, words):
        self.street.lakshmi.says(words)
        self.check(by=self.elder, her_word=words == "I'm fine")

    @rule(minutes=st.sampled_from([0, 160, 300]))
    def she_is_late_to_say_that_she_is_fine(self, minutes):
        self.wait(minutes)
        self.she_says("I'm fine")

    @precondition(has_helpers)
    @rule(who=st.integers(0, 4), words=st.sampled_from(THEIR_WORDS), in_group=st.booleans())
    def someone_says(self, who, words, in_group):
        self.helper(who).says(words, in_group=in_group)
        self.check()

    @precondition(has_helpers)
    @rule(who=st.integers(0, 4))
    def someone_sends_the_code(self, who):
        self.check(by=self.helper(who).says(self.code).id, code=True)

    @precondition(lambda self: self.buttons)
    @rule(back=st.integers(0, 11), spoken=st.sampled_from([False, False, False, True]))
    def tap(self, back, spoken):
        message, button = self.buttons[-1 - back % len(self.buttons)]
        if message.to not in self.stage.neighbourhood.people:
            return
        person = self.street[self.stage.neighbourhood.name_of(message.to)]
        (person.says_aloud if spoken else person.presses)(button.data)
        means_well = button.choice in SAYS_ALL_IS_WELL or button.label in SAYS_ALL_IS_WELL
        pauses = button.choice == "yes" and bool(
            re.search("Shall I (pause|stop|end)", message.text)
        )
        self.check(
            by=person.id,
            button=means_well and not spoken,
            her_word=person.id == self.elder and (means_well or pauses),
            pauses=pauses,
        )

    @precondition(lambda self: self.buttons)
    @rule(back=st.integers(0, 3))
    def tap_a_new_one(self, back):
        self.tap(back, False)

    @rule(minutes=st.sampled_from([5, 15, 15, 40, 40, 130, 1000]))
    def wait(self, minutes):
        if any(case.is_emergency for case in self.before.values()):
            minutes = min(minutes, 130)  # it repeats every ten minutes, which is slow to follow
        until = self.stage.now + timedelta(minutes=minutes)
        while self.stage.now < until:
            due = self.street.run(self.stage.next_due())
            self.street.do(self.stage.move_to(min(due or until, until)))
            self.check()

    @precondition(has_helpers)
    @rule(who=st.integers(0, 4), what=st.sampled_from(["leaves", "phone", "phone"]))
    def someone_drops_out(self, who, what):
        id = self.helper(who).id
        self.was_cut_off.add(id)
        if what == "leaves":
            self.street.do(self.stage.apply([Remove(id)]))
        else:
            self.stage.phones.switched_off ^= {id}
        self.check()

    @rule(hours_down=st.sampled_from([0, 0, 3, 30]))
    def restart(self, hours_down):
        self.street.restart()
        self.stage.now += hours_down * HOUR
        self.street.do(self.stage.move_to(self.stage.now))
        self.check()

    @invariant()
    def no_rule_has_failed(self):
        assert self.stage.install.engine.last_fault is None

    def check(self, by=None, button=False, her_word=False, code=False, pauses=False):
        shown, self.street.unread = self.street.unread, []
        self.note(shown)
        files = self.stage.install.store.all_cases(self.stage.neighbourhood.id)
        cases = {file.id: file.case for file in files if isinstance(file.case, CheckIn)}
        for id, case in cases.items():
            was = self.before.get(id)
            if case.state is State.OPEN:
                assert case.standing().wake_at > self.stage.now
                self.someone_is_being_asked(id, case)
            elif was is None or was.state is State.OPEN:
                self.ended_rightly(was, case, button, her_word, code, pauses)
                self.everyone_hears(self.alerted.pop(id, set()) - {by}, shown)
            if was and was.is_alarm and case.state is State.OPEN:
                assert case.is_alarm and case.is_emergency >= was.is_emergency
        self.before = cases

    def note(self, shown):
        for message in shown:
            assert message.to in self.stage.neighbourhood.people or message.to in self.was_cut_off
            self.buttons += [(message, button) for button in message.buttons]
            if found := re.search(r"this code: (\d{6})", message.text):
                assert message.to == self.elder
                self.code = found[1]
            choices = {button.choice for button in message.buttons}
            if message.to != self.elder and choices & {"going", "fine"}:
                case_id = message.buttons[0].data.partition(".")[0]
                self.last_asked[case_id] = message.at
                if "going" in choices:
                    self.alerted.setdefault(case_id, set()).add(message.to)

    def someone_is_being_asked(self, id, case):
        if not case.is_alarm:
            assert (
                self.stage.now < case.due + 3 * HOUR or case.ends_at or case.ladder.since > case.due
            )
        elif set(self.stage.neighbourhood.people) - self.was_cut_off - {self.elder}:
            since = max(case.ladder.since, self.last_asked.get(id, case.ladder.since))
            assert self.stage.now <= since + HOUR

    def ended_rightly(self, was, case, button, her_word, code, pauses):
        was_alarm = was is not None and was.is_alarm
        if case.state is State.DONE:
            in_emergency = was is not None and was.is_emergency
            assert button or (her_word and not was_alarm) or (code and not in_emergency)
            assert case.proof is not None
            if case.way is Way.VISIT:
                assert case.proof is Proof.SAID or code
        else:
            assert not was_alarm and case.proof is None
            assert pauses or (case.state is State.MISSED and was.ends_at)

    def everyone_hears(self, alerted, shown):
        told = {message.to for message in shown if ENDS_THE_WORRY.search(message.text)}
        gone = self.stage.phones.switched_off | (alerted - set(self.stage.neighbourhood.people))
        assert alerted - gone <= told


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=16, stateful_step_count=25)
