"""Who is spoken to in which language. Expected words are read from the catalogues."""

from datetime import date

import pytest

from tests.known import winning_line
from winery.bot.game.message import _text_board
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import MOVES
from winery.engine.notation.board_text import read_board
from winery.engine.notation.descriptions import describe_move, describe_position
from winery.engine.notation.move_text import about_move
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY
from winery.play.players.settings import players_language
from winery.play.players.zones import city
from winery.play.server.settings import change_server
from winery.render.board import Scene
from winery.words import (
    all_of,
    catalogue,
    language_for,
    languages,
    number,
    speaking,
    tr,
    tr_count,
    tr_in,
    written_date,
)

each_language = pytest.mark.parametrize("language", languages())


def undo_in(language):
    with speaking(language):
        return tr_in("first of four buttons", "Undo")


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        ("de", "de"),
        ("es-ES", "es"),
        ("es-419", "es"),
        ("pt-BR", "pt_BR"),
        ("ja", "en"),
        (None, "en"),
    ],
)
def test_discords_locale_picks_the_language(locale, language):
    assert language_for(locale) == language


@pytest.mark.parametrize(
    ("language", "whole", "short"),
    [
        ("de", "Montag, 1. März", "Mo., 1. März"),
        ("es", "lunes, 1 de marzo", "lun, 1 de marzo"),
        ("fr", "lundi 1 mars", "lun. 1 mars"),
        ("pt_BR", "segunda-feira, 1 de março", "seg., 1 de março"),
    ],
)
def test_a_weekday_is_as_whole_as_in_english(language, whole, short):
    with speaking(language):
        written = [written_date(date(2027, 3, 1), one) for one in ("EEEE d MMMM", "EEE d MMMM")]
    assert written == [whole, short]


def test_numbers_dates_lists_and_plurals_follow_the_language():
    def written():
        moves = [tr_count("{count} move", "{count} moves", n).split()[1] for n in (0, 1)]
        day = written_date(date(2026, 3, 1), "d MMM y")
        return number(1234.5, 1), day, all_of("abc"), moves[0] == moves[1]

    assert written() == ("1,234.5", "1 Mar 2026", "a, b and c", False)
    with speaking("de"):
        assert written() == ("1.234,5", "1. März 2026", "a, b und c", False)
    with speaking("fr"):
        assert written()[1:] == ("1 mars 2026", "a, b et c", True)


def test_an_error_reads_in_english_whatever_is_spoken():
    with speaking("de"), pytest.raises(IllegalMove) as refusal:
        play_line(History(deal(WINERY, 1)), "8d 6d>1", autoplay=False)
    assert str(refusal.value) == "Move 2 of 2, “6d>1”: 6♦ is already in pile 1."
    with speaking("fr"):
        assert refusal.value.words != str(refusal.value)


@each_language
def test_the_words_shown_for_places_can_be_typed_back(language):
    history = History(deal(WINERY, 1))
    for code in ("8D>10", "2H>3", "8S>a"):
        with speaking(language):
            shown = describe_move(history.position, MOVES[code])
        history = play_line(history, shown, autoplay=False)
        assert history.last_move == MOVES[code]


@each_language
@pytest.mark.parametrize("game", ["winery", "castles-end"])
def test_a_board_written_in_any_language_is_read(language, game):
    start = deal(GAMES[game], 1)
    line = winning_line(game, 1) if game == "winery" else "8S>f 8D>f"
    for position in start, start.after(MOVES[code] for code in line.split()[:60]):
        with speaking(language):
            texts = describe_position(position), _text_board(Scene(position))
        assert [read_board(text, start.rules) for text in texts] == [position] * 2


async def test_own_screens_follow_discord_until_another_language_is_chosen(locales, one, two):
    locales[one.id] = "de"
    assert undo_in("de") in (await one.slash("new")).rows[-2]
    assert "Undo" in (await two.slash("new")).rows[-2]
    settings = await one.slash("settings")
    with speaking("de"):
        page = await one.press(settings, "🌐 " + tr("Language"))
    with speaking("fr"):
        assert (await one.choose(page, "Français")).text.startswith("## " + tr("Settings"))
    assert undo_in("fr") in (await one.slash("show")).rows[-2]


async def test_a_shared_board_and_its_edits_follow_the_server(locales, room, one, two):
    await change_server(room.services, room.guild.id, language="es")
    locales.update({one.id: "de", two.id: "fr"})
    board = await one.slash("coop", deal=1)
    assert undo_in("es") in (await two.press(board, "8♦")).rows[-2]
    await one.slash("move", moves="2h")
    with speaking("de"):
        assert (await one.slash("move", moves="kc")).text.count(tr("Nothing was moved.")) == 1
    post = await one.slash("race")
    join, start = post.enabled[:2]
    assert (await two.press(post, join)).enabled[:2] == [join, start] != ["Join", "Start"]
    assert (await room.tick(post)).enabled[:2] == [join, start]


async def test_dms_use_the_language_last_seen(locales, room, one):
    for locale, language in (("pt-BR", "pt_BR"), ("ja", "en")):
        locales[one.id] = locale
        await one.slash("new")
        assert await players_language(room.services, one.id) == language


async def test_commands_are_described_in_each_language_and_a_change_is_synced(room, monkeypatch):
    def syncs():
        return [sent.json for sent in room.env.http_requests if sent.path.endswith("/commands")]

    ((command, _in_the_apps_menu),) = syncs()
    assert set(command["description_localizations"]) == {"de", "es-ES", "es-419", "fr", "pt-BR"}
    assert not any(one.get("name_localizations") for one in (command, *command["options"]))
    await room.restart()
    assert len(syncs()) == 1
    monkeypatch.setitem(catalogue("de")._catalog, command["description"], "Anders")
    await room.restart()
    assert syncs()[1][0]["description_localizations"]["de"] == "Anders"


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("de", "Karo 8, 2h 8s>Zelle"),
        ("es", "8 de diamantes, 2h 8s>celda"),
        ("fr", "8 de carreau, 2h 8s>case"),
        ("pt_BR", "8 de ouros, 2h 8s>célula"),
    ],
)
def test_the_examples_of_moves_can_be_typed(language, line):
    with speaking(language):
        history = play_line(History(deal(WINERY, 1)), line, autoplay=False)
    assert history.last_move == MOVES["8S>a"]


def test_a_refusal_quotes_a_place_in_the_players_language():
    with speaking("de"):
        assert about_move("8s>cell", "nein.") == "„8s>zelle“: nein."


def test_a_zones_city_is_named_in_the_players_language():
    zones = ["Europe/Vienna", "America/New_York", "Etc/GMT+5", "UTC"]
    assert [city(zone) for zone in zones] == ["Vienna", "New York", "UTC-5", "UTC"]
    with speaking("de"):
        assert [city(zone) for zone in zones] == ["Wien", "New York", "UTC-5", "UTC"]
