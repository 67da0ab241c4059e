"""What repairs need to know of some words, beyond their `Reading`."""

from collections.abc import Callable, Collection

from msgspec import Struct

from core.readings import Reading
from core.repairs.money import Money
from core.repairs.places import Place
from core.repairs.reports import Fault


class RepairReader(Struct, frozen=True, kw_only=True):
    fault: Callable[[str, Reading, str | None, Collection[str]], Fault]
    """Given the words, their reading, the reporter's home and the neighbourhood's blocks."""
    place: Callable[[str, str | None], Place]
    """Given the words, and the home to assume if they name no block."""
    is_a_price: Callable[[str], bool]
    fixed_amount: Callable[[str, str], Money | None]
    """Given the words and the local currency."""
    is_under_contract: Callable[[str], bool]
    says_late: Callable[[str], bool]
