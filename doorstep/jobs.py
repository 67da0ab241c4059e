"""The jobs, in the order in which they are offered each reading."""

from core.circles.job import Circles
from core.conversation.job import BareDone, LastResort
from core.groups.job import Groups
from core.households.job import Households
from core.imports.job import Imports
from core.jobs import Job
from core.membership.job import Membership
from core.promises.job import Promises
from doorstep.second_reading import RULES_ONLY, Aids, second_reading


def jobs(aids: Aids = RULES_ONLY) -> list[Job]:
    return [
        Households("alexa"),
        Membership(),
        Groups(),
        Circles(),
        Imports(),
        second_reading(aids),
        BareDone(),
        Promises(),
        LastResort(),
    ]
