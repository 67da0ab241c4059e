from core.repairs.hearing import RepairReader
from intents.faults.describing import fault_in
from intents.faults.places import place_in
from intents.faults.prices import fixed_amount, is_a_price
from intents.faults.vocabulary import find

READER = RepairReader(
    fault=fault_in,
    place=lambda text, home: place_in(text, home, ()),
    is_a_price=is_a_price,
    fixed_amount=fixed_amount,
    is_under_contract=lambda text: bool(find("under_contract", text.strip())),
    says_late=lambda text: bool(find("late", text)),
)
