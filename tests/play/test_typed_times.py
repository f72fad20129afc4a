"""Days, times and zones as people type them, in each of the bot's languages."""

import zoneinfo
from datetime import UTC, date, datetime, timedelta
from functools import partial
from random import Random
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_timedelta

from winery.engine.errors import Refusal
from winery.play.calendar.typed_times import WhichStart, exact_text, find_start, read_day
from winery.play.calendar.vocabulary import unaccented
from winery.play.calendar.zone_names import WhichZone, read_zone, zones_like
from winery.play.players.zones import zone_called
from winery.words import languages, speaking

BERLIN = ZoneInfo("Europe/Berlin")
WEDNESDAY = datetime(2026, 12, 23, 14, tzinfo=BERLIN)


def read_start(text, now, zone):
    return find_start(text, now, zone).moment


def readings(text, now=WEDNESDAY):
    """The start, or each one that is offered, which must then be read as itself."""
    try:
        moments = [read_start(text, now, BERLIN)]
    except WhichStart as question:
        moments = [start.moment for start in question.starts]
        picked = [read_start(exact_text(one, BERLIN), now, BERLIN) for one in question.starts]
        assert picked == moments
    return " or ".join(f"{moment.astimezone(BERLIN):%a %d %H:%M}" for moment in moments)


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("Wed 23 14:05", "in five minutes|dans cinq minutes"),
        ("Wed 23 14:20", "in 20|em 20 minutos|dentro de veinte minutos|in 20 Min."),
        ("Wed 23 14:45", "in 0:45|in forty-five minutes|in .75h"),
        ("Wed 23 15:30", "in 1h30|in 1,5 Stunden|dans une heure et demie|20:00 UTC+5:30"),
        ("Wed 23 16:00", "2h|daqui a 2 horas"),
        ("Wed 23 20:30", "at 20.30h|830pm|20h30|heute Abend um halb 9|half past 8 tonight"),
        ("Thu 24 00:00", "today at midnight|hoje à meia-noite|24:00"),
        ("Thu 24 02:00", "8pm est|8 p.m. (Eastern Time)|8pm New York time"),
        ("Thu 24 08:00", "morgen früh um 8|manana a las 8 de la manana"),
        ("Thu 24 20:00", "tomorrow evening at 8|mañana a las 8 de la tarde|amanhã às 8 da noite"),
        ("Fri 25 20:00", "freitag 20:00|Freitagabend 8 Uhr|sexta-feira às 20h|next friday 8pm"),
        ("Fri 25 20:30", "vendredi 20h30|viernes a las 8 y media de la noche"),
        ("Fri 25 21:00", "friday 20:00 UTC|<t:1798228800:F>|2026-12-25T20:00:00Z"),
        ("Fri 25 20:00", "übermorgen 20 Uhr|day after tomorrow 8pm|6ª feira 20h|the 25 at 8pm"),
        ("Sat 26 02:00", "8pm EST friday|friday 8pm (UTC-05:00) Eastern Time (US & Canada)"),
        ("Tue 29 20:00", "Dec 29 8pm|29.12. 20:00|le 29 décembre à 20h"),
        ("Wed 23 14:02 or Wed 23 16:00", "in 2"),
        ("Wed 23 20:00 or Thu 24 10:00", "20h"),
        ("Wed 23 20:30 or Thu 24 10:30", "20h30min"),
        ("Wed 23 20:00 or Wed 30 20:00", "next wednesday 8pm|mercredi prochain à 20h"),
        ("Thu 24 00:00 or Wed 30 00:00", "wednesday midnight"),
        ("Fri 25 00:00 or Sat 26 00:00", "friday midnight"),
        ("Fri 25 08:00 or Fri 25 20:00", "friday at 8|Freitag um 8"),
        ("Wed 23 15:30 or Wed 23 19:00 or Wed 23 21:00", "8pm IST"),
    ],
)
def test_a_start_is_read_or_asked_about(expected, spellings):
    texts = spellings.split("|")
    assert {text: readings(text) for text in texts} == dict.fromkeys(texts, expected)


def test_20h_is_a_time_of_day_in_french():
    with speaking("fr"):
        assert readings("20h") == "Wed 23 20:00"


def test_a_time_that_the_clocks_repeat_is_asked_about():
    saturday = datetime(2026, 10, 24, 14, tzinfo=BERLIN)
    assert readings("sunday 2:30am", saturday) == "Sun 25 02:30 or Sun 25 02:30"


@pytest.mark.parametrize(
    "text",
    ["8-9pm", "8pm or 9pm", "not friday 8pm", "in 8pm", "every friday 8pm", "in 20 minutes est"],
)
def test_a_start_with_a_word_left_over_or_missing_is_refused(text):
    with pytest.raises(Refusal) as refusal:
        readings(text)
    assert str(refusal.value) == (
        f"I cannot read “{text}” as a time; try in 20 minutes, or friday 8pm."
    )


@pytest.mark.parametrize("text", ["friday", "Dec 25", "25.12.", "01.01."])
def test_a_day_alone_is_not_a_start(text):
    with pytest.raises(Refusal) as refusal:
        readings(text, WEDNESDAY + timedelta(days=3 if text == "01.01." else 0))
    assert str(refusal.value) == f"“{text}” is a day; add the time."


@pytest.mark.parametrize(
    ("day", "spellings"),
    [
        (22, "gestern|ayer|hier|ontem|last night|<t:1797969600:d>"),
        (21, "2d ago|vorgestern|hace dos días|il y a 2 jours|2 dias atras|avant-hier"),
        (18, "letzten Freitag|el viernes pasado|vendredi dernier|sexta-feira passada"),
        (1, "1er décembre|1º de dezembro de 2026|1. Dez.|dia 1"),
    ],
)
def test_a_past_day_in_any_language(day, spellings):
    texts = spellings.split("|")
    read = {text: read_day(text, WEDNESDAY.date()) for text in texts}
    assert read == dict.fromkeys(texts, date(2026, 12, day))


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("-1", "“-1” is not a date I can read; try 2026-12-22 or yesterday."),
        ("Mar", "“Mar” is not a date I can read; try 2026-12-22 or yesterday."),
        (
            "26-07-13",
            "“26-07-13” could be 26 July 2013 or 13 July 2026; write the month as a word.",
        ),
        ("fri 22 dec", "The weekday does not fit that date, which is Tuesday 22 December 2026."),
    ],
)
def test_a_past_day_is_not_guessed(text, sentence):
    with pytest.raises(Refusal) as refusal:
        read_day(text, WEDNESDAY.date())
    assert str(refusal.value) == sentence


@pytest.mark.slow
@pytest.mark.parametrize("language", languages())
def test_what_babel_writes_is_read_back_and_a_stray_word_spoils_it(language):
    random = Random(language)
    for _ in range(100):
        now = WEDNESDAY + timedelta(minutes=random.randrange(500_000))
        ago, minutes = timedelta(random.randint(1, 400)), timedelta(minutes=random.randint(1, 50))
        start = (now + timedelta(random.randint(1, 6))).replace(hour=random.randint(13, 23))
        style, locale = random.choice(["full", "long"]), {"locale": language}
        days = timedelta(random.randint(1, 5))
        typed = random.choice([str, str.upper, unaccented])
        cases = {
            format_date(now - ago, style, **locale): (now - ago).date(),
            format_timedelta(-days, add_direction=True, **locale): (now - days).date(),
            format_timedelta(minutes, add_direction=True, **locale): now.astimezone(UTC) + minutes,
            f"{format_date(start, style, **locale)} {start:%H:%M}": start,
            f"{format_date(start, 'EEEE', **locale)} {start:%H:%M}": start,
        }
        for text, expected in cases.items():
            is_start = isinstance(expected, datetime)
            read, *context = (read_start, now, BERLIN) if is_start else (read_day, now.date())
            with speaking(random.choice(["en", language])):
                assert read(typed(text), *context) == expected, text
                words = text.split()
                words.insert(random.randint(0, len(words)), "blorp")
                with pytest.raises(Refusal, match=r"cannot read|not a date"):
                    read(" ".join(words), *context)


@pytest.mark.parametrize(
    ("zone", "spellings"),
    [
        ("Etc/GMT+5", "GMT-5|UTC-05:00|Etc/GMT+5"),
        ("Etc/GMT-5", "МСК+2|+5"),
        ("Asia/Kolkata", "UTC+5:30|GMT+5.5|+0530|Bangalore"),
        ("Asia/Seoul", "KST"),
        ("America/New_York", "Eastern Time|Eastern Standard Time|Nueva York"),
        ("America/New_York", "(UTC-05:00) Eastern Time (US & Canada)"),
        ("America/Chicago", "Houston|Houston, TX|Central Time"),
        ("America/Toronto", "London, Ontario"),
        ("America/Vancouver", "Vancouver"),
        ("America/Sao_Paulo", "horário de Brasília"),
        ("Europe/London", "London, UK|London|Londres"),
        ("Europe/Berlin", "Munich|München|Köln|Deutschland|Mitteleuropäische Zeit"),
        ("Europe/Moscow", "Москва|Moskau"),
    ],
)
def test_a_zone_is_read_and_is_the_first_suggestion(zone, spellings):
    texts = spellings.split("|")
    assert {text: read_zone(text) for text in texts} == dict.fromkeys(texts, zone)
    assert zones_like(texts[0])[0] == zone


@pytest.mark.parametrize(
    ("text", "zones"),
    [
        ("San Juan", "America/Argentina/San_Juan America/Puerto_Rico Asia/Manila"),
        ("Victoria", "America/Vancouver Asia/Hong_Kong Australia/Victoria"),
        ("East", "America/New_York America/Sao_Paulo Australia/Sydney"),
        ("IST", "Asia/Jerusalem Asia/Kolkata Europe/Dublin"),
    ],
)
def test_a_name_that_several_zones_have_is_asked_about(text, zones):
    with pytest.raises(WhichZone) as question:
        read_zone(text)
    assert sorted(question.value.zones) == zones.split()


def test_no_suggestion_inverts_a_sign():
    suggested = [zones_like(text) for text in ("GMT-5", "gmt+1", "GMT-")]
    assert suggested == [["Etc/GMT+5"], ["Etc/GMT-1"], ["UTC"]]


@pytest.mark.parametrize("text", ["a las 7 hs", "a las 7 horas", "às 7 horas", "à 7 heures"])
def test_an_hour_with_its_word_may_be_morning_or_evening(text):
    assert readings(text) == "Wed 23 19:00 or Thu 24 07:00"


def test_a_dotted_date_is_never_taken_for_a_time():
    with pytest.raises(Refusal) as refusal:
        readings("20.07.")
    assert str(refusal.value) == (
        "“20.07.” could be a day or a time; write a time with a colon, as in 20:30."
    )
    assert readings("20.30.") == "Wed 23 20:30"


@pytest.mark.parametrize(
    ("city", "smaller"), [("Córdoba", "Europe/Madrid"), ("Birmingham", "America/Chicago")]
)
def test_a_city_with_a_smaller_namesake_is_asked_about(city, smaller):
    with pytest.raises(WhichZone) as question:
        read_zone(city)
    assert smaller in question.value.zones[1:]


@pytest.mark.parametrize("language", languages())
def test_the_zone_that_is_stored_is_the_same_in_every_language(language):
    texts = ["Kiev", "Calcutta", "Belfast", "Chongqing", "Granada"]
    with speaking(language):
        spoken = [zones_like(text) for text in texts]
    assert spoken == [zones_like(text) for text in texts]


def test_zones_come_from_the_package_and_not_the_host():
    """In data from 2025, Vancouver goes back to UTC-8 each winter."""
    assert WEDNESDAY.astimezone(zone_called("America/Vancouver")).utcoffset() == timedelta(hours=-7)
    assert zoneinfo.TZPATH == ()


@pytest.mark.parametrize("read", [readings, read_zone, partial(read_day, today=WEDNESDAY.date())])
def test_a_very_long_text_is_refused_for_its_length(read):
    with pytest.raises(Refusal) as refusal:
        read("8 " * 3000)
    assert str(refusal.value) == "That line has 5,999 characters, and the limit is 120."
