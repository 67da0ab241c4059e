from core.repairs.job import Repairs
from doorstep.second_reading import Aids


def repairs(aids: Aids) -> Repairs:
    return Repairs(has_model=aids.models is not None)
