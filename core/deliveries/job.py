from core.jobs import Job


class Deliveries(Job):
    pass
