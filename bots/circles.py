"""The channel of a circle: whatever a job posts to the group goes back to the engine to relay."""

from core import ids
from core.circles.circle import Post
from core.effects import Notice, Send
from core.messages import Delivery, Form, Urgency
from core.people import CIRCLE
from core.ports import Submit
from core.ports.channels import Limits, Refused
from core.turns import File


class CircleChannel:
    name = CIRCLE
    limits = Limits()
    can_edit = False

    def __init__(self, submit: Submit) -> None:
        self._submit = submit

    async def send(self, delivery: Delivery) -> None:
        message = delivery.message
        neighbourhood_id, circle_id = delivery.address.id.split(".")
        card = message.case_id if message.form is Form.CARD else None
        post = Post(message.text, card=card, alarm=message.urgency is Urgency.ALARM)
        await self._submit(
            [Notice(ids.new_id(delivery.now), neighbourhood_id, [Send(circle_id, post)])]
        )

    async def fetch(self, file: File) -> bytes:
        raise Refused("a circle carries only words")
