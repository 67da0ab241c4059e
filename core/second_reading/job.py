from core.jobs import Job


class SecondReading(Job):
    pass
