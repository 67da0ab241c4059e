from core.jobs import Job


class Introductions(Job):
    pass
