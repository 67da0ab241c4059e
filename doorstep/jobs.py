"""The jobs, in the order in which they are offered each reading."""

from core.conversation.job import BareDone, LastResort
from core.imports.job import Imports
from core.jobs import Job
from core.membership.job import Membership
from core.promises.job import Promises
from doorstep.second_reading import second_reading


def jobs() -> list[Job]:
    return [
        Membership(),
        Imports(),
        second_reading(),
        BareDone(),
        Promises(),
        LastResort(),
    ]
