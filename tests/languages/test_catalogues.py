"""The catalogues match the source, and keep within Discord's limits and the fonts."""

import re
from collections import defaultdict
from datetime import UTC, date, datetime
from string import Formatter

import pytest

from scripts.catalogues import read_catalogue, source_messages
from winery.engine.vocabulary import WORDS, with_english_words
from winery.play.calendar.typed_times import find_start, read_day
from winery.render.drawing import Typeface, character_width
from winery.words import CATALOGUES, in_english, languages, say, speaking, tr

PATHS = sorted(CATALOGUES.glob("*.po"))
each_catalogue = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def source():
    return {(message.context, message.id) for message in source_messages() if message.id}


def translations(path):
    """Each English text with a translation of it."""
    for message in filter(lambda message: message.id, read_catalogue(path)):
        if message.pluralizable:
            yield from ((message.id[n > 0], form) for n, form in enumerate(message.string))
        else:
            yield message.id, message.string


def what_must_be_kept(text):
    fields = {name for _, name, _, _ in Formatter().parse(text) if name}
    return fields, text.count("**"), text.count("`"), set(re.findall(r"/winery(?: [a-z]+`)?", text))


def test_the_four_languages_ship():
    assert {"en", "de", "es", "fr", "pt_BR"} <= set(languages())


@each_catalogue
def test_it_has_every_message_of_the_source_and_no_other(path, source):
    messages = [message for message in read_catalogue(path) if message.id]
    assert {(message.context, message.id) for message in messages} ^ source == set()
    assert [english for english, text in translations(path) if not text] == []
    assert [message.id for message in messages if message.fuzzy] == []


@each_catalogue
def test_it_keeps_each_messages_fields_markup_and_commands(path):
    pairs = translations(path)
    assert [(a, b) for a, b in pairs if what_must_be_kept(a) != what_must_be_kept(b)] == []


@each_catalogue
def test_what_could_be_a_description_stays_within_100_characters(path):
    """Discord's limit for a command, a choice or a menu's option. Those have no fields."""
    plain = [(a, b) for a, b in translations(path) if len(a) <= 85 and not re.search("[{*`]", a)]
    assert [text for _, text in plain if len(text) > 100] == []


SYNONYMS = [
    {"Back", "Previous"},
    {"Cancel", "Cancel the race"},
    {"Daily", "Today's daily"},
    {"Make boards private", "Private boards"},
    {"Puzzle", "Puzzles"},
    {"Race", "Races"},
    {"Show", "Show me"},
]


@each_catalogue
def test_no_word_is_the_label_of_two_things(path):
    meanings = defaultdict(set)
    for english, text in translations(path):
        if re.fullmatch("[A-Z][A-Za-z' ]{,24}", english):
            meanings[text.strip("←→ ")].add(english.removesuffix(" it"))
    shared = {text: one for text, one in meanings.items() if len(one) > 1 and one not in SYNONYMS}
    assert shared == {}


@each_catalogue
def test_a_tap_is_not_a_click(path):
    assert [text for _, text in translations(path) if re.search(r"(?i)klick|\bcli[cq]", text)] == []


@each_catalogue
@pytest.mark.parametrize("face", Typeface)
def test_the_fonts_have_every_letter(path, face):
    letters = {letter for _, text in translations(path) for letter in text if letter.isalpha()}
    assert {letter for letter in letters if not character_width(letter, face)} == set()


@pytest.mark.parametrize("language", languages())
def test_each_word_for_a_place_is_read_back_as_itself(language):
    with speaking(language):
        read = [with_english_words(say(word).lower()) for word in WORDS]
    same = {"foundations": "home"}
    expected = [in_english(word).lower() for word in WORDS]
    assert [same.get(word, word) for word in read] == [same.get(word, word) for word in expected]


@pytest.mark.parametrize("language", languages())
def test_the_days_and_times_that_it_gives_as_examples_are_read(language):
    tuesday_noon = datetime(2026, 3, 3, 12, tzinfo=UTC)
    with speaking(language):
        friday = tr("friday 8pm")
        soon, last = re.split(r",? (?:or|oder|ou|o) ", tr("in 20 minutes, or friday 8pm"))
        starts = [find_start(text, tuesday_noon, UTC).moment for text in (soon, last, friday)]
        yesterday = read_day(tr("yesterday"), tuesday_noon.date())
    assert [f"{start:%d %H:%M}" for start in starts] == ["03 12:20", "06 20:00", "06 20:00"]
    assert yesterday == date(2026, 3, 2)
