from core.jobs import Job


class Membership(Job):
    pass
