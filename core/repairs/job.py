from core.jobs import Job


class Repairs(Job):
    def __init__(self, has_model: bool) -> None:
        self._has_model = has_model
