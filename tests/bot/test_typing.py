import re

import pytest

from tests.known import endgame, table
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import FORTRESS, GAMES, OPEN_GAMES, WINERY


async def test_a_refused_line_changes_nothing_and_says_why_privately(one):
    start = await one.slash("new", deal=1)
    refusal = await one.slash("move", moves="8d 2h 9s>3")
    assert refusal.private
    assert refusal.text == "Move 3 of 3, “9s>3”: `9♠` is under `J♠`.\n-# Nothing was moved."
    assert (await one.press(refusal, "Show my game")).alt == start.alt


@pytest.mark.parametrize("line", ["@everyone", "**x**", "<@1>", "[a](b.co)", "http://x.co", "_a_"])
async def test_a_refusal_quotes_the_player_as_plain_text(one, line):
    await one.slash("new", deal=1)
    quoted = re.search("“(.*)”", (await one.slash("move", moves=line)).text)[1]
    assert not re.search(r"[*_<\[:]|@\w|\.co", re.sub(r"\\.", "", quoted))


async def test_a_name_is_shown_as_written(room):
    board = await room.join("*a*_`b`@everyone").slash("new", deal=1)
    assert "\\*a\\*\\_\\`b\\`@\u200beveryone" in board.text


async def test_the_form_plays_a_line_in_place_and_hands_back_a_refused_one(one):
    board = await one.slash("new", deal=1)
    refusal = await one.submit(await one.press(board, "More", "Type moves"), "8d\n2h\n9s")
    assert refusal.text.splitlines()[0] == "Move 3 of 3, “9s”: `9♠` is under `J♠`."
    assert "8d\n2h\n9s" in refusal.text
    board = await one.slash("new", deal=1)
    moved = await one.submit(await one.press(board, "More", "Type moves"), "8d\n2h")
    assert moved.id == board.id
    assert "2 moves" in moved.text


async def test_autocomplete_offers_the_legal_moves_after_what_is_typed(one):
    async def offered(typed):
        return [(choice["name"], choice["value"]) for choice in await one.suggestions(typed)]

    assert await offered("") == []
    await one.slash("new", deal=1)
    assert await offered("") == await offered("8♦") == [("8♦ → 9♣", "8D>10")]
    assert await offered("3-1") == [("8♦ → 9♣", "8D>10")]
    assert await offered("8d 2") == [("8d 2♥ → 3♠", "8d 2H>3")]
    assert (await offered("8d 2h 8s>c")) == [("8d 2h 8♠ → cell", "8d 2h 8S>a")]
    assert (await offered("8d 2h "))[0] == ("8d 2h", "8d 2h")
    assert await offered("zz 8") == await offered("8d " * 40) == []


async def test_an_export_can_be_imported_and_replayed(one, two):
    await one.slash("new", deal=1)
    board = await one.slash("move", moves="8d 2h 8s>a 7s")
    now, dealt, line = re.findall("```.*?```", (await one.slash("export")).text, re.DOTALL)
    assert (await two.submit(await two.slash("import"), now)).alt == board.alt
    await two.submit(await two.slash("import"), dealt)
    assert (await two.slash("move", moves=line)).alt == board.alt


async def test_a_long_line_is_exported_as_a_file(one):
    await one.paste(endgame(FORTRESS, "5H 6H", "4H 8H 7H"))
    await one.slash("move", moves="7h>1 7h>2 " * 300)
    assert len((await one.slash("export")).files["moves.txt"].split()) == 600


async def test_a_refused_board_can_be_edited_without_retyping(one):
    text = write_board(deal(FORTRESS, 5)).replace("AD", "AH")
    refusal = await one.submit(await one.slash("import"), text)
    assert refusal.text.splitlines()[0] == "The board has `A♥` more than once, and is missing `A♦`."
    form = await one.press(refusal, "Edit the board")
    assert form.modal["components"][0]["component"]["value"] == text.strip()
    assert "Fortress (imported)" in (await one.submit(form, write_board(deal(FORTRESS, 5)))).text


async def test_a_board_already_won_is_not_a_game(one):
    assert "already home" in (await one.paste(endgame(WINERY))).text


@pytest.mark.slow
@pytest.mark.parametrize("game", [rules.id for rules in OPEN_GAMES])
async def test_an_export_pasted_entire_is_the_same_game(one, game):
    await one.slash("new", game=game, deal=3)
    board = await one.slash("move", moves=deal(GAMES[game], 3).legal_moves()[0].code)
    imported = await one.submit(await one.slash("import"), (await one.slash("export")).text)
    assert f"{GAMES[game].name} (imported)" in imported.text
    assert imported.alt == board.alt


async def test_a_refused_line_can_be_edited_without_retyping(one):
    form = await one.press(await one.slash("new", deal=1), "More", "Type moves")
    form = await one.press(await one.submit(form, "8d 9s"), "Edit the moves")
    assert form.modal["components"][0]["component"]["value"] == "8d 9s"
    board = await one.submit(form, "8d 2h")
    assert ("2 moves" in board.text, board.private) == (True, False)


async def test_an_export_leads_back_to_its_game_or_on_to_another(one):
    board = await one.slash("new", deal=1)
    back = await one.press(await one.slash("export"), "Back to my game")
    assert back.alt == board.alt
    assert (await one.press(back, "More", "Give up", "Give up", "More", "Export")).rows == [
        ["New deal"]
    ]


async def test_a_refused_command_has_buttons_to_go_on_with(one):
    board = await one.slash("new", deal=1)
    refusal = await one.slash("undo")
    assert (refusal.text, refusal.enabled) == (
        "There is no move to undo.",
        ["Show my game", "Help"],
    )
    assert (await one.press(refusal, "Show my game")).alt == board.alt
    assert (await one.press(refusal, "Help")).text == (await one.slash("help")).text


@pytest.mark.slow
async def test_a_published_freecell_solution_wins(one):
    row = table("standard-notation.tsv")[0]
    number = int(row["deal"])
    await one.slash("new", game="freecell", deal=number)
    won = play_line(History(deal(GAMES["freecell"], number)), row["line"], autoplay=True)
    assert f"Won in {len(won.moves)} moves" in (await one.slash("move", moves=row["line"])).text
