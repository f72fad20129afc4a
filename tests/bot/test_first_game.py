"""A first game explains itself: its rule, each kind of button once, and what a hint costs."""

import json
import re

import pytest

from tests.bot.test_race import race_of
from tests.released import create_schema
from winery.bot.display.controls import PADDING, ROW_WIDTH, _width
from winery.bot.game.status import TIPS
from winery.data.players.settings import load_player
from winery.data.storage.database import connect, open_database
from winery.engine.notation.descriptions import describe_rules
from winery.engine.rules import GAMES
from winery.words import languages, say, speaking

pytestmark = pytest.mark.newcomers

AIM = "Send all 52 cards home, in suit from ace to king."
FORTRESS = (
    f"-# {AIM} An uncovered card goes on one that is one rank higher or lower in the same suit."
)
ASKS = (
    "**Take a hint?** A win with help does not raise your level. Later hints come without asking."
)


def tips(board):
    lines = board.text.splitlines()
    return [name for name, tip in TIPS.items() if f"-# 💬 {tip}" in lines]


async def explained(person):
    (file,) = (await person.slash("mydata")).files.values()
    return json.loads(file)["players"][0]["explained"]


@pytest.mark.slow
async def test_each_games_first_board_has_two_sentences_of_its_own_rules(room):
    for rules in GAMES.values():
        board = await room.join(rules.id).slash("new", game=rules.id, deal=1)
        page = describe_rules(rules)
        (building,) = (one for one in page if one.startswith("An uncovered card"))
        assert board.text.splitlines()[2] == f"-# {page[rules.id == 'castles-end']} {building}"


@pytest.mark.slow
async def test_a_first_fortress_board_gives_its_rule_in_every_mode(room, one, two):
    boards = [await one.slash(mode, game="fortress") for mode in ("new", "daily", "coop")]
    boards.append(await one.slash("daily", game="fortress", date="1 March"))
    boards.append(
        await two.press(await one.slash("duel", player=two.actor, game="fortress"), "Play")
    )
    await race_of(one, two)
    boards.append(await two.slash("show"))
    assert len({board.text.splitlines()[0] for board in boards}) == 6
    assert [FORTRESS in board.text.replace("Unranked. ", "") for board in boards] == [True] * 6


async def test_a_tip_takes_the_last_moves_line_once_and_outlives_a_restart(room, one):
    board = await one.slash("new", game="freecell", deal=2)
    assert tips(board) == ["green"]
    await room.restart()
    board = await one.press(board, "K♥")
    assert board.text.splitlines()[2:] == ["-# 💬 A grey button uses an empty place."]
    board = await one.press(board, "Undo")
    assert board.text.splitlines()[2:] == ["-# Undone: `K♥ → cell`, then 1 card home"]
    assert await explained(one) == "green grey"
    assert tips(await one.slash("new", game="freecell", deal=2)) == []


@pytest.mark.slow
async def test_each_tip_comes_once_on_a_board_that_has_its_button(room, one):
    colours, seen = {"green": 3, "blue": 1, "grey": 2}, []
    for deal in (1, 2, 3):
        boards = [await one.slash("new", deal=deal)]
        await room.chore()
        for move in (await one.par_line()).split():
            if "Won" not in boards[-1].text:
                await room.wait(seconds=2)
                boards.append(await one.slash("move", moves=move))
        for board in boards:
            ids = [(button["custom_id"].split(":"), button["style"]) for button in board.all(2)]
            for tip in tips(board):
                seen.append(tip)
                assert any(
                    (act, style) == ("tap", colours.get(tip))
                    or (act, tip) == ("instead", "correction")
                    or (act, detail) == ("shortcut", tip)
                    for (_, act, _, _, detail), style in ids
                )
    assert sorted(seen) == sorted(TIPS)


@pytest.mark.parametrize("language", languages())
def test_every_tip_fits_one_line_of_a_phone(language):
    """It is as large as a label. The emoji and its space take 22."""
    with speaking(language):
        lines = [say(tip) for tip in TIPS.values()]
    assert [one for one in lines if _width(one) - PADDING + 22 > ROW_WIDTH] == []


async def test_a_double_tap_and_a_look_under_more_keep_the_tip(one):
    first = await one.slash("new", game="freecell", deal=2)
    board = await one.press(await one.slash("show"), "K♥")
    again = await one.press(first, "K♥")
    assert tips(board) == tips(again) == tips(await one.press(again, "More", "Back")) == ["grey"]
    assert await explained(one) == "green grey"


async def test_a_tip_that_was_not_delivered_is_not_used_up(room, one):
    board = await one.slash("new", game="freecell", deal=2)
    room.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await one.actor.click(board.handle, custom_id=board.button("K♥")["custom_id"])
    assert await explained(one) == "green"
    assert tips(await one.slash("show")) == ["grey"]


async def test_a_shared_board_and_a_puzzle_give_no_tip_and_use_none_up(one):
    shared = await one.slash("coop", deal=1)
    boards = [shared, await one.press(shared, "8♦"), await one.slash("puzzle")]
    assert [tips(board) for board in boards] == [[], [], []]
    assert await explained(one) == ""


async def test_a_first_hint_says_its_cost_before_it_is_paid_and_then_no_more(one):
    for board in (await one.slash("new", deal=1), await one.slash("show")):
        question = await one.press(board, "Hint")
        assert question.text.splitlines()[2:] == [ASKS]
    board = await one.press(question, "Keep playing")
    assert "assisted" not in board.text
    hinted = await one.press(board, "Hint", "Hint anyway")
    assert hinted.text.splitlines()[1].endswith(" · assisted")
    later = await one.press(await one.slash("new", deal=1), "Hint")
    assert later.text.splitlines()[-1] == "💡 Winnable! Hint again for the card."


async def test_erasing_forgets_what_was_explained(one):
    await one.slash("new", deal=1)
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert tips(await one.slash("new", deal=1)) == ["blue"]


@pytest.mark.both_databases
async def test_those_who_had_won_before_the_upgrade_get_no_tips(database_url):
    async with connect(database_url) as database, database.write() as connection:
        await connection.run_sync(create_schema, "0021")
        for player, status in enumerate(["won", "given-up"], 1):
            await connection.exec_driver_sql(
                "INSERT INTO players (id, autoplay, private, four_colour, text_only) "
                f"VALUES ({player}, true, false, false, false)"
            )
            await connection.exec_driver_sql(
                "INSERT INTO games (id, owner_id, status, rules, deal, turns, undone, started_at, "
                "touched_at, undos, revision, seconds) "
                f"VALUES ({player}, {player}, '{status}', 'winery', '', '', '', 0, 0, 0, 0, 0)"
            )
    async with open_database(database_url) as database, database.read() as connection:
        players = [await load_player(connection, player) for player in (1, 2)]
    assert [player.explained.split() for player in players] == [list(TIPS), []]


@pytest.mark.slow
async def test_help_has_one_door_to_practice_and_leads_to_the_rules(one):
    screen = await one.slash("help")
    assert screen.rows[0] == ["Play", "Practice", "Rules"]
    assert (await one.press(screen, "Rules")).text == (await one.slash("rules")).text
    door, opened = await one.press(screen, "Practice"), {}
    for label in door.enabled:
        answer = await one.press(await one.slash("help"), "Practice", label)
        opened[label] = re.match("[^·.\n]*", answer.text)[0].strip()
    assert opened == {
        "Learn": "**Going home**",
        "Puzzle": "**Winery puzzle**",
        "Today's puzzle": "**Puzzle for 2 Mar**",
        "Sprint": "**Sprint, puzzle 1**",
        "Second chance": "No second chance is waiting",
        "Back": "## 🍷 Winery solitaire",
    }
