from core.repairs.job import Repairs
from doorstep.second_reading import Aids
from intents.faults.reader import READER


def repairs(aids: Aids) -> Repairs:
    return Repairs(READER, has_model=aids.models is not None)
