from datetime import datetime, timedelta
from itertools import product

import pytest
from babel import Locale
from babel.dates import format_date, format_time
from hypothesis import assume, given
from hypothesis import strategies as st

from core.errors import InputError

LOCALES = (
    "en_US en_GB en_IN en_CA hi mr bn ta te gu kn ml pa ur ne si ar he fa tr de nl fr fr_CA es "
    "es_MX es_CO pt it ru uk bg pl cs sk hu hr sr ro el fi sv da lt id ms vi th ja ko zh zh_Hant "
    "fil sw am my"
)
WITH_PARTS_OF_THE_DAY = "en zh zh_Hant hi mr bn ta te gu ml de fr es id ms vi th tr ru ar"
A_DAY_AND_A_HALF = [datetime(2027, 3, 13, 0, 5) + timedelta(hours=hour) for hour in range(36)]


def chat(*stamps):
    return "".join(f"{stamp} - Asha: hello\n" for stamp in stamps)


@pytest.mark.parametrize(
    ("locale", "clock"),
    [*product(LOCALES.split(), ["hm", "Hm"]), *product(WITH_PARTS_OF_THE_DAY.split(), ["Bhm"])],
)
def test_a_phone_in_any_locale(read, locale, clock):
    formats = Locale.parse(locale)

    def stamp(at):
        time = format_time(at, formats.datetime_skeletons[clock], locale=formats)
        day = format_date(at, "short", formats)
        return formats.datetime_formats["short"].replace("'", "").format(time, day)

    stamps = list(map(stamp, A_DAY_AND_A_HALF))
    iphone = "".join(f"[{each}] Asha: hello\r\n" for each in stamps)
    for export in (chat(*stamps), iphone):
        assert [message.at for message in read(export)] == A_DAY_AND_A_HALF


@pytest.mark.parametrize(
    "stamp",
    [
        "3/18/22, 2:56\u202fPM",
        "18/03/2022, 2:56\xa0p.\xa0m.",
        "18.03.22, 2:56 nachm.",
        "18.03.22 à 14:56",
        "18/03/2022 a las 14:56",
        "18.3.2022 klo 14.56",
        "١٨\u200f/٣\u200f/٢٠٢٢، ٢:٥٦ م",
        "१८/३/२२, दोपहर २:५६",
        "১৮/৩/২২, ২:৫৬ PM",
        "22. 3. 18. 오후 2:56",
        "2022年3月18日 下午2:56",
        "14:56 18/03/2022",
        "3/18/2565 BE, 14:56",
        "18/3/65 14:56 น.",
        "۱۴۰۰/۱۲/۲۷،\u200f ۱۴:۵۶",
        "15/8/1443 هـ 14:56",
        "3/18/R4, 14:56",
        "令和4/03/18 14:56",
        "民國111/3/18 下午2:56",
    ],
)
def test_digits_calendars_and_words_for_the_afternoon(read, stamp):
    assert [message.at for message in read(chat(stamp))] == [datetime(2022, 3, 18, 14, 56)]


def test_a_day_above_twelve_settles_the_order_however_late_it_comes(read):
    early = [f"3/{day}/27, 09:00" for day in range(1, 13) for _ in range(500)]
    assert read(chat(*early, "3/13/27, 09:00"))[0].at == datetime(2027, 3, 1, 9)


def test_otherwise_the_order_is_the_one_that_keeps_the_messages_in_sequence(read):
    assert read(chat("11/1/27, 09:00", "2/2/27, 09:00"))[0].at == datetime(2027, 1, 11, 9)
    assert read(chat("1/11/27, 09:00", "2/2/27, 09:00"))[0].at == datetime(2027, 1, 11, 9)


def test_a_notice_dated_on_the_day_of_the_export_does_not_settle_the_order(read):
    with pytest.raises(InputError, match="--dates"):
        read("1/4/27, 09:00 - Ravi joined\n" + chat("2/3/27, 09:00"))


def test_a_file_that_reads_both_ways_needs_to_be_told(read):
    export = chat("1/3/27, 09:00", "2/3/27, 09:00")
    with pytest.raises(InputError, match=r"1 March 2027 or 3 January 2027.*--dates"):
        read(export)
    assert read(export, dates="dmy")[0].at == datetime(2027, 3, 1, 9)
    assert read(export, dates="mdy")[0].at == datetime(2027, 1, 3, 9)


def test_a_file_that_means_the_same_both_ways_does_not(read):
    assert read(chat("3/3/27, 09:00"))[0].at == datetime(2027, 3, 3, 9)


def test_what_the_file_proves_counts_for_more_than_what_it_is_told(read):
    assert read(chat("25/3/27, 09:00"), dates="mdy")[0].at == datetime(2027, 3, 25, 9)


def test_a_short_year_may_come_first(read):
    export = chat("27/03/13 09:00", "27/03/14 09:00", "27/03/15 09:00")
    assert read(export)[-1].at == datetime(2027, 3, 15, 9)
    assert read(export, dates="dmy")[-1].at == datetime(2015, 3, 27, 9)


def test_an_unknown_calendar_or_clock_is_refused_and_not_guessed(read):
    with pytest.raises(InputError, match="no calendar that I know"):
        read(chat("15/6/5782, 09:00"))
    with pytest.raises(InputError, match="24-hour clock"):
        read(chat("15/6/27, 9:00 zork", "15/6/27, 3:00 blip"))
    with pytest.raises(InputError, match="'blip'"):
        read(chat("15/6/27, 9:00 am", *(f"15/6/27, {hour}:00 blip" for hour in (1, 2, 3))))


@given(
    st.lists(st.datetimes(datetime(2012, 1, 1), datetime(2035, 1, 1)), min_size=1, max_size=20),
    st.sampled_from(["%d/%m/%y", "%m/%d/%y", "%d.%m.%Y", "%m-%d-%Y", "%Y-%m-%d"]),
    st.sampled_from(["%H:%M:%S", "%I:%M:%S %p"]),
)
def test_dates_are_read_rightly_or_not_at_all(read, moments, day, clock):
    moments = sorted(moment.replace(microsecond=0) for moment in moments)
    # Anniversaries read better as days of one month with the year first.
    years, days = {moment.year for moment in moments}, {moment.day for moment in moments}
    assume(max(days) - min(days) > max(years) - min(years) or len(years) == 1)
    try:
        messages = read(chat(*(f"{moment:{day}, {clock}}" for moment in moments)))
    except InputError as error:
        assert "--dates" in str(error)
        assert all(moment.day <= 12 for moment in moments)
    else:
        assert [message.at for message in messages] == moments
