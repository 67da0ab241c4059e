from core.jobs import Job


class Households(Job):
    def __init__(self, channel: str) -> None:
        self._channel = channel
