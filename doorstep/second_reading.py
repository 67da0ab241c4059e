from core.second_reading.job import SecondReading


def second_reading() -> SecondReading:
    return SecondReading()
