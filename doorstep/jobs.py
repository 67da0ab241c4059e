"""The jobs, in the order in which they are offered each reading."""

from intents.times.availability import read_availability

from core.checkins.job import CheckIns
from core.circles.job import Circles
from core.conversation.job import BareDone, LastResort
from core.forwards.job import Forwards
from core.free_time.job import FreeTime
from core.groups.job import Groups
from core.households.job import Households
from core.imports.job import Imports
from core.jobs import Job
from core.promises.job import Promises
from core.reach.job import Reach
from doorstep.preferences import membership
from doorstep.second_reading import RULES_ONLY, Aids, second_reading


def jobs(aids: Aids = RULES_ONLY) -> list[Job]:
    return [
        Forwards(),
        Households("alexa"),
        membership(),
        Groups(),
        Circles(),
        Imports(),
        second_reading(aids),
        FreeTime(read_availability),
        BareDone(),
        CheckIns(),
        Promises(),
        Reach(),
        LastResort(),
    ]
