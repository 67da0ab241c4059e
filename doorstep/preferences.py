from core.membership.job import Membership


def membership() -> Membership:
    return Membership()
