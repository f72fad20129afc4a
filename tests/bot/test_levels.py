import re
from collections import Counter
from random import Random

import pytest

from tests.dailies import todays_deal, win, win_over_par
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS
from winery.play.game.advice import give_hint
from winery.play.players.levels import PlayerLevel
from winery.play.runtime.services import Caller


def level(board):
    return board.text.splitlines()[1].rpartition(" · ")[2]


async def test_a_harder_deal_is_offered_after_a_win_and_comes_first_when_it_is_due(one):
    await one.slash("new", game="fortress")
    finish = await one.play_par()
    assert finish.rows[0] == ["New deal", "Harder deal"]
    assert level(await one.press(finish, "New deal")) == "level 1"
    finish = await one.play_par()
    assert finish.text.splitlines()[-1] == "⬆️ You are up to **level 2**."
    assert finish.rows[0] == ["Harder deal", "Stay on level 1"]
    board = await one.press(finish, "Harder deal")
    assert (level(board), board.private) == ("level 2", True)
    assert board.rows[-1][:2] == ["Learn", "Coach me"]
    assert level(await one.press(finish, "Stay on level 1")) == "level 1"


async def test_a_loss_leads_to_an_easier_deal_and_every_play_button_follows(one):
    board = await one.slash("new", difficulty="easy")
    assert {"Learn", "Coach me"} <= set((await one.press(board, "More")).enabled)
    finish = await one.press(await one.slash("show"), "More", "Give up", "Give up")
    assert finish.text.splitlines()[-1] == "Your next deal is at level 6."
    assert finish.rows[0] == ["Easier deal", "Stay on level 7"]
    lesson = await one.press(await one.slash("learn"), "More")
    boards = [
        await one.press(await one.slash("help"), "Play"),
        await one.press(await one.slash("rules"), "Play"),
        await one.press(lesson, "New deal"),
        await one.slash("new"),
        await one.press(finish, "Easier deal"),
    ]
    assert set(map(level, boards)) == {"level 6"}


async def test_there_is_nothing_below_level_1_or_above_level_10(one):
    lost = await one.press(await one.slash("new"), "More", "Give up", "Give up")
    await one.slash("new", game="fortress", difficulty="expert")
    for finish in (lost, await one.play_par()):
        assert [label for label in finish.enabled if label.endswith("er deal")] == []


async def test_a_stuck_board_offers_an_easier_deal(one):
    for _ in range(8):
        board = await one.slash("new", game="fortress", difficulty="expert")
        for _ in range(20):
            if "No moves left" in board.text:
                assert level(await one.press(board, "Easier deal")) == "level 9"
                return
            board = await one.press(board, board.enabled[0])
    raise AssertionError("No game got stuck.")


async def test_a_made_deal_is_not_taken_for_an_imported_board(one):
    board = await one.slash("new", game="fortress", difficulty="4")
    assert board.text.splitlines()[0] == "**Fortress** · one"
    await one.play_par()
    assert (await one.slash("stats")).text.splitlines()[
        1
    ] == "**Fortress** · won 1 of 1 · now level 4"
    assert (await one.paste(deal(FORTRESS, 3))).text.startswith("**Fortress (imported)**")


async def test_races_and_challenges_name_the_level(one):
    lobby = await one.slash("race", game="fortress", difficulty="3")
    assert lobby.text.splitlines()[1] == "-# First to finish · level 3 · no hints"
    await one.slash("new", game="fortress", difficulty="3")
    challenge = await one.press(await one.play_par(), "More", "Challenge")
    assert challenge.text.splitlines()[1].split(" · ")[:2] == ["-# Fortress", "level 3"]


async def test_an_old_finish_announces_nothing_and_its_harder_deal_is_never_easier(one):
    await one.slash("new", game="fortress")
    first = await one.play_par()
    saved = await one.press(first, "New deal")
    await one.slash("new", game="fortress", difficulty="6")
    assert level(await one.press(first, "Harder deal")) == "level 6"
    await one.press(saved, "More")
    finish = await one.play_par()
    assert finish.rows[0][0] == "New deal"
    assert level(await one.press(finish, "Harder deal")) == "level 7"


async def test_a_newcomer_who_plays_anothers_deal_does_so_in_private(one, two):
    public = await one.slash("new", deal=1)
    assert (await two.press(public, "8♦", "Play this deal")).private


async def test_someone_who_has_played_in_public_is_told_when_that_changes(one):
    await one.press(await one.slash("new", deal=1), "8♦")
    notices = [(await one.slash("new")).text.splitlines()[2] for _ in range(2)]
    assert notices[0] == "Your games are private from now on. Settings can change that."
    assert notices[1] != notices[0]


def level_said(screen):
    found = re.search(r"(?:up to \*\*|next deal is at )(level \d+)", screen.text)
    return found and found[1]


async def give_up(person, board):
    return await person.press(board, "More", "Give up", "Give up")


async def test_giving_up_a_game_that_is_not_the_newest_lowers_the_level(one):
    older = await one.slash("new", difficulty="5")
    await one.slash("new")
    finish = await give_up(one, older)
    assert (level_said(finish), finish.rows[0]) == ("level 4", ["Easier deal", "Stay on level 5"])
    assert level(await one.slash("new")) == "level 4"


async def test_winning_a_game_that_is_not_the_newest_says_so_and_skips_no_level(one):
    await one.slash("new", game="fortress")
    await one.play_par()
    older = await one.slash("new", game="fortress")
    await one.slash("new", game="fortress")
    await one.press(older, "More", "Back")
    finish = await one.play_par()
    assert level_said(finish) == level(await one.press(finish, "Harder deal")) == "level 2"


async def test_an_old_harder_deal_is_one_step_from_the_level_of_today(one):
    await one.slash("new", game="fortress", difficulty="6")
    finish = await one.play_par()
    await one.slash("new", game="fortress", difficulty="2")
    assert level(await one.press(finish, "Harder deal")) == "level 3"


async def test_giving_some_up_lowers_the_level_and_says_so(one):
    await one.slash("new", difficulty="5")
    asked = await one.press(await one.slash("help"), "My games", "Give some up")
    listed = await one.choose(asked, "Winery")
    assert listed.text.splitlines()[-1] == "**Winery** · Your next deal is at level 4."


@pytest.mark.both_databases
async def test_a_daily_won_after_a_first_deal_raises_the_level_and_improving_does_not(room, one):
    await one.slash("new", game="fortress")
    finish, rating = await win_over_par(one), (await todays_deal(room)).rating
    halfway = f"level {(rating.level + 2) // 2}"
    assert level_said(finish) == halfway
    await one.press(finish, "Improve")
    assert level_said(await one.slash("move", moves=rating.line)) is None
    assert level(await one.slash("new", game="fortress")) == halfway


async def test_a_challenge_counts_for_someone_new_to_its_cards_and_a_retry_does_not(one, two):
    await one.slash("new", game="fortress", difficulty="5")
    line = await one.par_line()
    won = await one.play_par()
    await two.press(await one.press(won, "More", "Challenge"), "Beat it")
    beaten = await two.slash("move", moves=line)
    await one.press(await one.slash("show"), "More", "Retry")
    assert [level_said(beaten), level_said(await one.play_par())] == ["level 3", None]


async def test_a_dailys_practice_counts_only_for_someone_who_has_not_played_it(room, one, two):
    await win(one)
    await room.wait(days=3)
    for person in one, two:
        await person.slash("daily", game="fortress", date="2026-03-02")
    assert [bool(level_said(await person.play_par())) for person in (one, two)] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
async def test_in_any_order_the_level_said_is_dealt_next_and_the_stats_add_up(room, one, seed):
    random, own, open_games, ended = Random(seed), PlayerLevel(), [], []
    games, wins = Counter(), Counter()
    for _ in range(40):
        await room.wait(seconds=1)
        step = random.choice(["deal", "choose", "retry", "win", "win", "win", "give up", "helped"])
        if step == "retry" and ended:
            board, played = ended.pop()
            open_games.append((await one.press(board, "More", "Retry"), played, "retry"))
            continue
        if step == "choose":
            chosen = random.randint(2, 6)
            own = own if chosen == own.level else PlayerLevel(chosen)
            board = await one.slash("new", game="fortress", difficulty=str(chosen))
        elif step in ("deal", "retry") or not open_games:
            board = await one.slash("new", game="fortress")
        else:
            board, played, kind = open_games.pop(random.randrange(len(open_games)))
            board, before = await one.press(board, "More", "Back"), own
            if step == "give up":
                first_move = (await one.par_line()).split()[0]
                finish = await give_up(one, await one.slash("move", moves=first_move))
            else:
                if step == "helped":
                    await give_hint(room.services, Caller(one.id, "one"), None, None, consent=True)
                finish = await one.play_par()
                ended.append((finish, played))
            if kind == "first" and step != "helped":
                own = own.after(played, range(1, 11), won=step == "win")
            assert level_said(finish) == (
                None if own.level == before.level else f"level {own.level}"
            )
            games[kind] += 1
            wins[kind] += step != "give up"
            if not level_said(finish):
                continue
            board = await one.slash("new", game="fortress")
        assert level(board) == f"level {own.level}"
        open_games.append((board, own.level, "first"))
    total, by_level, *rest = (await one.slash("stats")).text.splitlines()[1:]
    rows = [tuple(map(int, row)) for row in re.findall(r"(\d+) of (\d+)", by_level)]
    assert tuple(map(sum, zip(*rows, strict=True))) == (wins["first"], games["first"])
    assert (
        total == f"**Fortress** · won {wins['first']} of {games['first']} · now level {own.level}"
    )
    retries = f"**Retries**, counted apart · won {wins['retry']} of {games['retry']}"
    assert [line for line in rest if "Retries" in line] == [retries] * bool(games["retry"])
