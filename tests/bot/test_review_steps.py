import json
import re

import pytest

from tests.bot.test_settings_and_rules import switch
from tests.known import CASES, endgame, moves, winning_line
from tests.losing import lose_a_game
from winery.bot.display.controls import Control
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.descriptions import describe_move, describe_position
from winery.engine.rules import FORTRESS, WINERY
from winery.solver.answers import Solution, Verdict
from winery.solver.kernel.jobs import find_costliest
from winery.solver.kernel.shortening import prove_shortest, shortest
from winery.solver.kernel.solving import solve
from winery.solver.review import check_costliest, locate_detours

GREEN = 3


def green(shown):
    return [label for label in shown.enabled if shown.button(label)["style"] == GREEN]


async def press_id(person, shown, control):
    """Press a button whose id has been altered."""
    stored = person.room.env.backend.get_message(shown.handle.channel_id, shown.id)
    stored.components[-1]["components"][0]["custom_id"] = control.id
    return person._answer(await person.actor.click(shown.handle, custom_id=control.id))


@pytest.mark.both_databases
async def test_a_review_steps_in_one_message_with_no_search_even_after_a_restart(
    room, one, monkeypatch
):
    before, _, finish = await lose_a_game(one)
    first = page = await one.press(finish, "Review")
    assert (first.private, green(first)) == (True, ["Better move"])
    await room.restart()
    monkeypatch.setattr(room.solver, "submit", None)
    for position in reversed(before.positions()[:-1]):
        page = await one.press(page, "Back")
        assert (page.id, page.alt) == (first.id, describe_position(position))
        assert (green(page), list(map(len, page.rows))) == (["Next"], [3, 2, 3])
        assert len(page.text.splitlines()) == 4
    assert "Back" not in page.enabled
    page = await one.press(page, f"To move {len(before.moves) + 1}")
    assert page.text == first.text
    assert (await one.press(page, "Next", "Back", "Better move", "Back")).text == first.text


@pytest.mark.slow
async def test_a_game_given_up_while_winnable_shows_the_way_on_with_the_reasons_of_hints(one, two):
    await switch(one, "text_only")
    line = " ".join(winning_line("fortress", 3).split()[:-30])
    for person in (one, two):
        await person.slash("new", game="fortress", deal=3)
        board = await person.slash("move", moves=line)
    hint = await two.press(board, "Hint", "Hint", "Hint")
    page = await one.press(await one.slash("show"), "More", "Give up", "Give up", "Review")
    assert "could still be won when you stopped" in page.text
    assert (green(page), page.files) == (["The way on"], {})
    page = await one.press(page, "The way on")
    assert f"💡 {page.text.splitlines()[3]}" in hint.text
    while green(page) == ["Next"]:
        page = await one.press(page, "Next")
    assert "That wins the game" in page.text
    assert "Home K" in page.text
    assert "You stopped here" in (await one.press(page, "Your game")).text


async def test_a_game_in_play_is_not_shown_the_way_on_and_a_step_follows_its_changes(one):
    await one.slash("new", game="fortress", deal=3)
    await one.slash("move", moves=winning_line("fortress", 3).split()[0])
    page = await one.slash("review")
    assert (green(page), "The way on" in page.enabled) == (["Show my game"], False)
    board = await one.slash("undo")
    page = await one.press(page, "Back")
    assert (page.alt, "You are here" in page.text) == (board.alt, True)


@pytest.mark.slow
async def test_a_step_is_refused_once_its_cards_are_a_contest(one, two):
    *_, finish = await lose_a_game(two)
    page = await two.press(finish, "Review")
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    await two.press(await one.press(won, "Challenge"), "Beat it")
    assert (await two.press(page, "Better move")).text == (
        "Those cards are a Fortress challenge that you have open. There is no review here for now. "
        "Try again when you have won that challenge or given up."
    )


async def test_an_altered_step_leads_to_the_first_page_of_the_review(one):
    before, _, finish = await lose_a_game(one)
    page = await one.press(finish, "Review")
    step = Control.read(page.button("Next")["custom_id"])
    better = await one.press(page, "Better move")
    assert f"The better way, move {len(before.moves) + 1}" in better.text
    assert (await press_id(one, better, step._replace(detail="next,9999,5"))).text == page.text


async def test_a_review_of_a_low_level_never_says_par(one):
    await switch(one, "text_only")
    await one.slash("new", game="fortress", difficulty="gentle")
    await one.play_par()
    page = await one.slash("review")
    for shown in (page, await one.press(page, "Solution"), await one.press(page, "Replay")):
        assert not re.search(r"\bpar\b|★", f"{shown.text} {shown.rows}", re.IGNORECASE)


async def test_a_download_lists_a_review_without_its_lines(one):
    *_, finish = await lose_a_game(one)
    await one.press(finish, "Review")
    (file,) = (await one.slash("mydata")).files.values()
    assert [row["finding"] for row in json.loads(file)["reviews"]] == [None]


async def test_a_hint_that_takes_a_card_back_from_home_says_so_and_can_be_played(one):
    position = needs_a_card_back()
    move = shortest(position).line[0]
    board = await one.press(await one.paste(position), "Hint", "Hint")
    assert f"Take `{move.card}` back from home." in board.text
    board = await one.press(board, "Hint")
    assert f"`{describe_move(position, move)}` comes back from home for `" in board.text
    board = await one.press(board, "Play it")
    assert board.alt == describe_position(position.play(move))
    assert "Play it" in board.enabled


def needs_a_card_back():
    piles = "QH 6C TS,KD QC KS,KH JH 7S,9S 9C 5S,TD 7C JC,JD KC TC,2S 8C,QD 3S,TH 8S,6S 4S"
    return endgame(WINERY, *piles.split(","), cells="QS JS")


def true_cost(history, at):
    before, after = (shortest(history.start.after(history.moves[:n])) for n in (at, at + 1))
    assert before.proved_shortest
    assert after.proved_shortest
    return 1 + len(after.line) - len(before.line)


def test_a_saving_is_the_proved_one_or_has_no_number_however_poor_the_estimate():
    start = deal(FORTRESS, 3)
    history = History(start, tuple((move,) for move in solve(start).line))
    detours = locate_detours(history, shortest(start).line, lambda _, line: line)

    def check(budget):
        def prove(position, line):
            return prove_shortest(position, Solution(Verdict.WINNABLE, line), budget)

        return check_costliest(history, detours, prove)

    proved = check(100_000)
    assert [one.saving for one in proved] == [true_cost(history, one.at) for one in proved] != []
    assert {one.saving for one in check(1)} == {None}


@pytest.mark.slow
def test_the_long_win_of_winery_5_claims_no_saving_that_is_not_proved():
    start, line = deal(WINERY, 5), moves((CASES / "long-win-winery-5.txt").read_text())
    history = History(start, tuple((move,) for move in line))
    moments = find_costliest(history, shortest(start).line)
    assert len(moments) == 3
    for moment in moments:
        assert start.after(history.moves[: moment.at] + moment.line).is_won
        assert moment.saving is None or moment.saving == true_cost(history, moment.at)


@pytest.mark.slow
async def test_the_solution_is_never_longer_than_the_players_own_win(one):
    await switch(one, "text_only")
    await one.slash("new", game="klondike", deal=2)
    won = await one.slash("move", moves=(CASES / "klondike-2-in-121.txt").read_text())
    page = await one.press(won, "Review")
    assert len((await one.par_line()).split()) > 121
    assert (await one.press(page, "Solution")).text.splitlines()[0].endswith("Solution, 121 moves")


@pytest.mark.slow
@pytest.mark.parametrize("gives_up", [False, True])
async def test_try_from_here_inside_a_run_gives_the_board_shown(one, gives_up):
    start = endgame(WINERY, "3S 9C 8D 7S", "TH")
    await switch(one, "autoplay")
    await one.paste(start)
    board = await one.slash("move", moves="9c>10h")
    if gives_up:
        await one.press(board, "More", "Give up", "Give up")
    page = await one.press(await one.slash("review"), "Back", "Back")
    tried = await one.press(page, "Try from here")
    assert tried.alt == page.alt == describe_position(start.after(moves("7S>a 8D>b 9C>2")))
