from core.jobs import Job


class Imports(Job):
    pass
