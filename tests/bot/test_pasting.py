import random

import pytest

from tests.known import CASES, endgame
from winery.bot.game.message import _text_board
from winery.data.game.games import unfinished_games
from winery.data.players.record import tally
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import FORTRESS, GAMES, OPEN_GAMES
from winery.render.board import Scene

BOTH_WAYS = (CASES / "inputs" / "both-ways.txt").read_text()


async def paste(player, text, **options):
    return await player.submit(await player.slash("import", **options), text)


def title(board):
    return board.text.split("**")[1]


@pytest.mark.parametrize("game", [rules.id for rules in OPEN_GAMES])
def test_the_text_board_is_read_at_any_point_of_a_game(game):
    rules, chance = GAMES[game], random.Random(game)
    for history in (History(deal(rules, 1)), History(endgame(rules, "KS QH", "QS KH JS"))):
        for _ in range(25):
            assert read_board(_text_board(Scene.of(history)), rules) == history.position
            if not (legal := history.position.legal_moves()):
                break
            history = history.play_turn([chance.choice(legal)], autoplay=True)
    won = endgame(rules)
    assert read_board(_text_board(Scene.of(History(won))), rules) == won


async def test_a_boards_whole_message_and_its_alt_text_can_be_pasted(one, two):
    await one.slash("new", game="bastion", deal=3)
    board = await one.slash("show")
    copy = await paste(two, f"Winery APP\n{board.text}\n{board.alt}")
    assert (title(copy), copy.alt) == ("Bastion (imported)", board.alt)
    assert "guessed" not in copy.text


@pytest.mark.parametrize(("choice", "second"), [("Lines", "J♥ J♠"), ("Columns", "K♦ J♠ 10♦")])
async def test_two_readings_are_offered_as_buttons(one, choice, second):
    asked = await paste(one, BOTH_WAYS, game="fortress")
    assert asked.private
    assert asked.text.splitlines()[0] == (
        "The piles could be the lines or the columns. Which are the piles?"
    )
    assert (await one.press(asked, choice)).alt.split(". ")[2] == f"Pile 2: {second}"


async def test_a_guessed_game_is_said_and_can_be_changed(one):
    board = await paste(one, write_board(deal(FORTRESS, 5)))
    assert board.text.splitlines()[-1] == "-# I guessed Fortress. Change it below."
    changed = await one.choose(board, "Vineyard")
    assert (title(changed), changed.id) == ("Vineyard (imported)", board.id)
    assert changed.alt == describe_position(deal(FORTRESS, 5))


async def test_only_its_player_changes_a_guessed_game(one, two):
    board = await paste(one, write_board(deal(FORTRESS, 5)))
    assert (await two.choose(board, "Vineyard")).private
    assert title(await one.slash("show")) == "Fortress (imported)"


@pytest.mark.slow
async def test_freecell_solvers_solution_wins_through_the_form(one):
    form = await one.press(await one.slash("new", game="freecell", deal=1), "More", "Type moves")
    board = await one.submit(form, (CASES / "fc-solve-1.txt").read_text())
    assert board.alt.split(". ")[4] == "Foundations: K♠ K♥ K♣ K♦"


@pytest.mark.parametrize(
    "chat", ["well, " * 575, "8d 2h\n" + "so hard\n" * 430], ids=["one", "many"]
)
async def test_a_board_under_long_talk_is_handed_back_whole(one, chat):
    asked = await paste(one, f"{chat}\nVineyard\n{BOTH_WAYS}thanks")
    board = await one.press(asked, "Columns")
    assert title(board) == "Vineyard (imported)"
    assert board.alt.split(". ")[2] == "Pile 2: K♦ J♠ 10♦"


async def test_a_bad_board_under_long_talk_is_handed_back_to_be_mended(one):
    bad = BOTH_WAYS.replace("TD", "XD")
    assert f"```\n{bad}```" in (await paste(one, "well, " * 575 + f"\n{bad}")).text


async def test_a_game_can_be_changed_again_and_leaves_no_other_behind(room, one):
    board = await paste(one, write_board(deal(FORTRESS, 5)))
    for name in ("Winery", "Fortress", "Vineyard"):
        board = await one.choose(board, name)
        assert title(board) == f"{name} (imported)"
    assert title(await one.slash("show")) == "Vineyard (imported)"
    async with room.services.database.read() as connection:
        [left] = await unfinished_games(connection, one.id, ["solo"], 9)
        assert (left.rules.name, await tally(connection, one.id, ["solo"])) == (
            "Vineyard",
            [],
        )


async def test_a_guessed_game_can_be_changed_under_more_after_a_move(room, one):
    board = await paste(one, write_board(deal(FORTRESS, 5)))
    changed = await one.choose(await one.press(board, "A♦", "More"), "Vineyard")
    assert (title(changed), changed.id) == ("Vineyard (imported)", board.id)
    assert changed.alt == describe_position(deal(FORTRESS, 5))
    async with room.services.database.read() as connection:
        kept = await unfinished_games(connection, one.id, ["solo"], 9)
    assert sorted(game.rules.name for game in kept) == ["Fortress", "Vineyard"]


async def test_a_dealt_game_has_no_menu_of_other_rules(one):
    more = await one.press(await one.slash("new", game="fortress", deal=5), "More")
    assert [menu["custom_id"].split(":")[1] for menu in more.all(3)] == ["other-move"]
