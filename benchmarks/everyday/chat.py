"""Each thing that people do in a chat, timed from the turn to its last message."""

import asyncio
import statistics
import time
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

from benchmarks.everyday.society import NAMES, delivery_plan, tower
from core.evidence.signals import Event, Signal
from doorstep.rehearsal.sensors import sense

RESIDENTS, ELDERS, VOLUNTEERS = range(35, 40), range(14, 89, 15), range(7, 132, 25)
SECRETARY = [0] * 3


class Stopwatch:
    """CPU time, and the longest stretch in which the event loop could do nothing else."""

    def __init__(self):
        self.runs, self._held = {}, 0

    @contextmanager
    def watching(self, store):
        step, run = asyncio.Handle._run, store.run

        def timed_step(handle):
            start = time.thread_time()
            step(handle)
            self._held = max(self._held, time.thread_time() - start)

        async def run_apart(work):
            await asyncio.sleep(0)  # a rehearsal does in one loop what `serve` does in several
            return await run(work)

        with (
            patch.object(asyncio.Handle, "_run", timed_step),
            patch.object(store, "run", run_apart),
        ):
            yield

    async def time(self, title, action, expected):
        """Some message must hold the expected words. Given None, there must be no message."""
        await asyncio.sleep(0)
        self._held, start = 0, time.process_time()
        shown = await action
        await asyncio.sleep(0)
        self.runs.setdefault(title, []).append((time.process_time() - start, self._held))
        said = [each.text for each in shown]
        assert not said if expected is None else expected in "".join(said) and said, (title, said)
        return shown

    def figures(self):
        """The median time, and the longest hold."""
        return {
            title: (statistics.median(cpu for cpu, _ in runs), max(held for _, held in runs))
            for title, runs in self.runs.items()
        }


async def time_actions(society):
    stage, watch = society.stage, Stopwatch()

    async def say(title, people, text, expected="", in_group=False):
        turns = [society.words(n, text, in_group) for n in people]
        return [m for t in turns for m in await watch.time(title, stage.take(t), expected)]

    async def tap(title, shown, choice):
        turns = list(society.taps(shown, [choice]))[:5]
        assert turns, (title, [each.text for each in shown])
        return [m for t in turns for m in await watch.time(title, stage.take(t), "")]

    with watch.watching(stage.install.store):
        morning = stage.move_to(stage.now + timedelta(hours=2, minutes=5))
        asked = await watch.time("The morning's check-ins and rota", morning, "")
        await tap("An elder's answer", asked, "fine")
        await society.agree(asked)

        promise = "I'll lend the stepladder tomorrow at 4"
        await say("A promise in the group", RESIDENTS, promise, "stepladder", in_group=True)
        await say("`/list`", RESIDENTS, "/list", "stepladder")
        await say("`/list`, for a volunteer", VOLUNTEERS, "/list")
        await say("Done", RESIDENTS, "lent the stepladder", "stepladder")
        noted = await say("A reminder", RESIDENTS, "remind me to soak the beans at 9 pm", "beans")
        await tap("A tap", noted, "done")
        favour = f"{NAMES[50]}, can you feed the cat on Saturday?"
        await say("A request", RESIDENTS[:1], favour, "cat", in_group=True)
        await say("Small talk in the group", RESIDENTS, "What a sunset today", None, in_group=True)
        await say("Small talk in private", RESIDENTS, "purple monsoon teapot", None)

        fault = "The street lights are not working anywhere in the society"
        await say("A new report", [30], fault, in_group=True)
        await say("A report that joins a repair", RESIDENTS, fault, in_group=True)
        crowd = range(40, 40 + society.homes // 6)
        await society.take([society.words(n, fault, in_group=True) for n in crowd[5:]])
        await say("Joining a repair that a sixth of all homes are in", crowd[:5], fault, "", True)
        await say("Small talk during that repair", RESIDENTS, "Nice photos", None, in_group=True)
        await say("Asking for its news", RESIDENTS, "Any update?")
        await watch.time("Its quote", society.vendors_work(), "")
        leak = f"Water is leaking from the roof of Tower {tower(210)}"
        await say("Another report meanwhile", [210], leak, in_group=True)

        alerts = await say("An alarm", ELDERS, "Help, I fell")
        await tap("Answering an alarm", alerts, "going")
        await say("`/away`", range(104, 149, 15), "/away until Friday")
        await say("`/free`", RESIDENTS, "/free Tue 14:00-16:00")
        await society.agree(await say("`/about`", RESIDENTS, "/about I bake bread and teach yoga"))
        await say("`/need`", range(160, 164), "/need a yoga teacher")
        await say("A circle's relay", range(1, 6), "Stairs: the bulb is new", "bulb")
        await say("`/status`", SECRETARY, "/status")
        await say("`/mydata`", ELDERS[:3], "/mydata")

        plan = stage.send_file(NAMES[0], "plan.csv", delivery_plan(society.homes).encode())
        await society.agree(await watch.time("A delivery plan", plan, ""))
        for n in range(10, 300, 60):
            parcel = sense(stage, f"porch {n}", Signal(Event.PARCEL, stage.now))
            await watch.time("A sensor's signal", parcel, "parcel")
        leaving = [await stage.say(NAMES[n], "/forgetme") for n in (209, 20)]
        for title, shown in zip(("an elder", "a resident"), leaving, strict=True):
            await tap(f"Forgetting {title}", shown, "yes")
    return watch.figures()
