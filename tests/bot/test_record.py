"""Finding finished games again, stats, and the best wins of a numbered deal."""

from dataclasses import replace

import pytest

from tests.known import winning_line
from tests.organising import manager
from winery.data.players.record import Win
from winery.engine.deals import deal
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.rules import FORTRESS, GAMES
from winery.play.players.stats import Trend, trend

FORTRESS_3 = winning_line("fortress", 3)
DETOUR_AT, DETOUR = 0, ["AH>f", "AH>6"]
"""A card can be moved and moved back at this point of that win."""


async def win_deal_3(person, detours=0):
    """In 70 moves, and two more for each detour."""
    await person.slash("new", game="fortress", deal=3)
    moves = FORTRESS_3.split()
    moves[DETOUR_AT:DETOUR_AT] = DETOUR * detours
    return await person.slash("move", moves=" ".join(moves))


async def win(person, **options):
    await person.slash("new", game="fortress", **options)
    return await person.play_par()


@pytest.mark.both_databases
async def test_a_finished_game_is_found_again_with_review_and_retry(room, one):
    await win_deal_3(one)
    await room.wait(seconds=1)
    await one.press(await one.slash("new", deal=1), "8♦", "More", "Give up", "Give up")
    await one.press(await one.slash("new", deal=4), "More", "Give up", "Give up")
    await one.slash("new", deal=2)
    listed = await one.press(await one.slash("help"), "My games")
    assert [option["description"] for option in listed.all(3)[0]["options"]] == [
        "Unfinished: 0 of 52 cards home in 0 moves · 2 Mar 2026",
        "Given up after 1 move · 2 Mar 2026",
        "Won in 70 moves · 2 Mar 2026",
    ]
    game = await one.choose(listed, "Fortress #3")
    assert (game.private, game.rows) == (True, [["Review", "Retry", "Back"]])
    assert "Fortress #3" in (await one.press(game, "Review")).text
    assert (await one.slash("show")).text.startswith("**Winery #2**")
    assert (await one.press(game, "Retry")).text.splitlines()[0] == "**Fortress #3** · one"


async def test_a_live_daily_cannot_be_retried_from_the_list(one):
    await one.slash("daily")
    finish = await one.play_par()
    game = await one.choose(await one.press(finish, "More", "My games"), "Gentle daily")
    assert game.rows == [["Review", "Compare", "Back"]]


@pytest.mark.both_databases
async def test_stats_are_by_level_and_count_only_a_first_attempt(room, one):
    for _ in range(4):
        await room.wait(seconds=1)
        await win(one)
    assert "Games won in a row: 4." in (await one.slash("stats")).alt
    await room.wait(seconds=1)
    await one.slash("new", game="fortress")
    line = await one.par_line()
    board = await one.slash("move", moves=line.split()[0])
    await room.wait(seconds=1)
    await one.press(board, "More", "Give up", "Give up", "Retry")
    await one.slash("move", moves=line)
    assert (await one.slash("stats")).text.splitlines()[1:] == [
        "**Fortress** · won 4 of 5 · now level 2",
        "-# Level 1: 2 of 2 · Level 2: 2 of 2 · Level 3: 0 of 1",
        "**Retries**, counted apart · won 1 of 1",
    ]


async def test_the_rows_by_level_add_up_however_many_levels_were_played(one):
    for level in ("gentle", *"23456"):
        await one.slash("new", game="fortress", difficulty=level)
        line = await one.par_line()
        await one.slash("move", moves=line if level in ("gentle", "2") else line.split()[0])
    await one.press(await one.slash("new", deal=1), "8♦")
    assert (await one.slash("stats")).text.splitlines()[1:] == [
        "**Winery** · won 0 of 1 · now level 1",
        "**Fortress** · won 2 of 6 · now level 6",
        "-# Level 3: 0 of 1 · Level 4: 0 of 1 · Level 5: 0 of 1 · Level 6: 0 of 1 · Others: 2 of 2",
    ]


def wins(*games):
    return [Win(*game) for game in games]


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ((2, 20), (3, 30), Trend.HARDER_DEALS),
        ((7, 20), (6, 0), Trend.EASIER_DEALS),
        ((10, 20), (10, 18), Trend.FEWER_MOVES),
        ((10, 20), (10, 22), Trend.MORE_MOVES),
        ((4, 20), (4, 19), Trend.STEADY),
    ],
)
def test_the_latest_wins_are_compared_with_those_before(earlier, later, expected):
    assert trend(wins(*[earlier] * 5, *[later] * 5)) is expected
    assert trend(wins((1, 90), *[earlier] * 10, *[later] * 10)) is expected
    assert trend(wins(*[earlier] * 5, *[later] * 4)) is None


@pytest.mark.parametrize(
    ("outcomes", "expected"), [("WGWW", 2), ("WWP", 2), ("WWPP", 0), ("WPW", 1), ("WG", 0)]
)
async def test_wins_in_a_row(room, one, outcomes, expected):
    for outcome in outcomes:
        await room.wait(seconds=1)
        await one.slash("new", game="fortress")
        line = await one.par_line()
        board = await one.slash("move", moves=line if outcome == "W" else line.split()[0])
        if outcome == "G":
            await one.press(board, "More", "Give up", "Give up")
    assert f"Games won in a row: {expected}." in (await one.slash("stats")).alt


@pytest.mark.both_databases
async def test_a_numbered_deals_finish_gives_the_best_unassisted_wins(room, one, two):
    admin, helped, excluded = await manager(room), room.join("helped"), room.join("excluded")
    await win_deal_3(room.join("stranger").elsewhere())
    await win_deal_3(excluded)
    await admin.press(await admin.slash("moderate", player=excluded.actor), "Exclude")
    await helped.press(await helped.slash("new", game="fortress", deal=3), "Hint")
    await room.wait(seconds=1)
    await win_deal_3(helped)
    finishes = [await win_deal_3(*game) for game in ((one, 2), (two, 1), (one, 3))]
    finishes.append(await helped.slash("show"))
    assert [finish.text.splitlines()[-1] for finish in finishes] == [
        "Your best on this deal is 74 moves.",
        "Your best on this deal is 72 moves. This server's is 72.",
        "Your best on this deal is 74 moves. This server's is 72.",
        "This server's best on this deal is 72 moves.",
    ]


async def test_a_challenges_results_are_not_among_the_best_wins(one, two):
    challenge = await one.press(await win_deal_3(one, 2), "Challenge")
    await two.press(challenge, "Beat it")
    await two.slash("move", moves=FORTRESS_3)
    assert (await one.slash("show")).text.splitlines()[-1] == "Your best on this deal is 74 moves."


@pytest.mark.slow
async def test_stats_that_would_not_fit_a_phone_go_on_under_more(one, two):
    for rules in GAMES.values():
        await one.slash("new", game=rules.id)
        await one.slash("move", moves=(await one.par_line()).split()[0])
    stats = await two.slash("stats", player=one.actor)
    assert len(stats.text.splitlines()) == 9
    assert (await two.press(stats, "More")).text.splitlines()[1:] == [
        f"**{rules.name}** · won 0 of 1 · now level 1" for rules in list(GAMES.values())[8:]
    ]


@pytest.mark.both_databases
async def test_help_from_any_game_before_a_win_excludes_it_and_help_after_it_does_not(
    room, one, two
):
    first = await one.slash("new", game="fortress", deal=3)
    await one.press(await one.paste(deal(FORTRESS, 3)), "More", "Give up", "Give up", "Review")
    await room.wait(seconds=1)
    await one.press(first, "More")
    helped = await one.slash("move", moves=FORTRESS_3)
    assert helped.text.splitlines()[-1].startswith("⏱️")
    won = await win_deal_3(two, 1)
    await room.wait(seconds=1)
    await two.press(await win_deal_3(two, 2), "Review")
    assert (await two.press(won, "More", "Back")).text.splitlines()[-1] == (
        "Your best on this deal is 72 moves."
    )


@pytest.mark.parametrize(
    ("number", "game", "moves_made", "counts"),
    [(3, "fortress", 0, False), (3, "bastion", 12, False), (4, "fortress", 0, True)],
)
async def test_help_with_a_disguised_copy_of_a_deal_excludes_its_win(
    room, one, two, number, game, moves_made, counts
):
    cards = deal(FORTRESS, number).after(read_printed_moves(FORTRESS_3)[:moves_made])
    rules = GAMES[game]
    copy = replace(cards, rules=rules, piles=cards.piles[::-1], cells=(None,) * rules.cells)
    await one.press(await one.paste(copy), "Hint")
    await room.wait(seconds=1)
    await win_deal_3(one)
    assert (await win_deal_3(two, 1)).text.splitlines()[-1] == (
        "Your best on this deal is 72 moves." + " This server's is 70." * counts
    )


async def test_a_deal_whose_solution_was_seen_first_is_no_first_attempt(room, one):
    lost = await one.press(await one.slash("new"), "More", "Give up", "Give up")
    await one.press(lost, "Review")
    await room.wait(seconds=1)
    await one.press(lost, "Retry")
    await one.play_par()
    assert (await one.slash("stats")).text.splitlines()[1:] == [
        "**Retries**, counted apart · won 1 of 1"
    ]


async def test_a_better_line_can_be_taken_over_part_way(one):
    lost = await one.press(await one.slash("new", game="fortress"), "More", "Give up", "Give up")
    page = await one.press(lost, "Review", "The way on", "Next", "Next")
    board = await one.press(page, "Try from here")
    assert (board.alt, board.text.splitlines()[1].endswith("assisted")) == (page.alt, True)
