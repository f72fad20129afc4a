"""Playing the games with a chosen base, runs, face-down cards or a stock."""

import json
import re
from random import Random

import pytest

from tests.known import with_unseen_shuffled
from tests.shown import SELECT, read
from winery.data.records import Deal, Rating
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import GAMES
from winery.play.game.creating import start_game
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller

GUESSES = ("{}", "{}>f", "{}>3", "1>{}")


def options(shown):
    return [read(option) for menu in shown.all(SELECT) for option in menu["options"]]


async def test_the_base_is_chosen_in_two_deliberate_steps_and_then_shown(one):
    board = await one.slash("new", game="castles-end", deal=1)
    assert board.enabled == ["Hint", "More", "Choose base"]
    assert "Base: none." in board.alt
    menu = await one.press(board, "Choose base")
    assert options(menu)[0] == "Base 8: 8♣ goes home"
    board = await one.choose(menu, "Base 8: 8♠")
    assert "Foundations: 8♠. Base: 8." in board.alt
    assert "Choose base" not in board.enabled
    assert "Choose base" in (await one.press(board, "Undo")).enabled


async def test_klondike_has_a_draw_key_and_a_key_for_each_run(one):
    board = await one.slash("new", game="klondike", deal=1)
    assert board.rows[:3] == [["Draw", "–"], ["Q♥", "10♠", "5♣", "4♣"], ["3♣", "A♥", "A♠"]]
    board = await one.press(board, "A♠", "J♠", "Draw")
    assert board.rows[:2] == [["Draw", "4♥"], ["J♠", "10♠", "5♣", "4♣"]]
    board = await one.press(board, "Draw")
    assert "Stock: 22 cards. Waste: 4♥. Foundations: A♠ A♥ A♣." in board.alt
    more = await one.press(await one.press(board, "Draw"), "More")
    assert "4♥ → 5♣" in options(more)
    assert "Pile 3: 2 face down 5♣ 4♥." in (await one.choose(more, "4♥ → 5♣")).alt


async def test_a_first_klondike_win_invites_to_winery_until_it_is_tried(one):
    await one.press(await one.slash("help"), "Play")  # It deals Winery, which is left untouched.
    await one.slash("new", game="klondike")
    finish = await one.play_par()
    assert finish.rows[0] == ["New deal", "Try Winery"]
    assert (await one.press(finish, "Try Winery")).text.startswith("**Winery**")
    await one.slash("move", moves=(await one.par_line()).split()[0])
    await one.slash("new", game="klondike")
    assert "Try Winery" not in (await one.play_par()).enabled


async def test_the_lesser_games_are_one_step_further_in(one):
    board = await one.press(await one.slash("help"), "Play")
    best_known = ["Winery", "Fortress", "Klondike (Solitaire)", "FreeCell", "More games…"]
    assert options(board) == best_known
    lesser = await one.choose(board, "More games…")
    assert len(options(lesser)) == len(GAMES) - 4
    assert (await one.choose(lesser, "Lasker")).text.startswith("**Lasker**")
    rules = await one.choose(await one.choose(await one.slash("rules"), "More games…"), "Martha")
    assert rules.text.startswith("### How to play Martha")


async def test_a_game_with_unseen_cards_is_not_imported_or_sprinted(one):
    await one.slash("new", game="klondike", deal=1)
    board = (await one.slash("export")).text.split("```")[1]
    refusal = await one.submit(await one.slash("import"), board)
    assert refusal.plain.splitlines()[0].endswith(
        "it hides some cards, so the board cannot be played."
    )
    await one.press(await one.slash("show"), "More", "Give up", "Give up")
    board = (await one.slash("export")).text.split("```")[1]
    refusal = await one.submit(await one.slash("import"), board)
    assert refusal.plain.splitlines()[0] == (
        "Klondike has face-down cards, so its boards cannot be imported."
    )
    lobby, usual = await one.slash("race", game="martha"), await one.slash("race")
    lobby, usual = await one.press(lobby, "More"), await one.press(usual, "More")
    assert len(options(lobby)) == len(options(usual)) - 1


async def test_a_review_in_play_does_not_step_onto_unseen_cards(one):
    await one.slash("new", game="klondike", deal=1)
    review = await one.press(await one.press(await one.slash("move", moves="as"), "More"), "Review")
    assert "Solution" not in review.enabled
    await one.press(await one.slash("show"), "More", "Give up", "Give up")
    review = await one.press(await one.slash("review"), "The way on")
    assert {"Solution", "Next"} <= set(review.enabled)


def without_ids(shown):
    text = re.sub(r"\b[0-9a-f]{12,20}\b", "", json.dumps(shown.components))
    return re.sub(r"(https?|attachment)://[^\"]+", "", text), sorted(shown.files.values())


async def all_that_shows(room, history, text_only):
    person = room.join("same name")
    if text_only:
        await set_preference(room.services, Caller(person.id, "same name"), "text_only", True)
    cards = Deal(history.start, None, Rating("winnable", "", level=7))
    await start_game(room.services, Caller(person.id, "same name"), cards, retry_of=history)
    board = await person.slash("show")
    screens = [board, await person.press(board, "More"), await person.slash("export")]
    for card in sorted(history.position.unseen)[::8]:
        screens += [await person.slash("move", moves=line.format(card.code)) for line in GUESSES]
    suggested = [await person.suggestions(typed) for typed in ("", "k", "draw ", "next w")]
    download = await person.slash("mydata")
    download = download if download.files else await person.press(download, "Download")
    (game,) = json.loads(*download.files.values())["games"]
    return [*map(without_ids, screens)], suggested, game["deal"], game["rating"]


@pytest.mark.parametrize("game", ["klondike", "martha"])
@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 9))]
)
async def test_two_games_that_differ_only_in_unseen_cards_show_the_same(room, game, seed):
    random, history = Random(seed), History(deal(GAMES[game], seed))
    while len(history.turns) < 3 * seed and (legal := history.position.legal_moves()):
        history = history.play(random.choice(legal), autoplay=True)
    other = with_unseen_shuffled(history, random)
    assert other.start != history.start
    assert await all_that_shows(room, other, seed % 2) == await all_that_shows(
        room, history, seed % 2
    )


@pytest.mark.parametrize(
    ("line", "played"),
    [("as jc", "as"), ("as, ace of spades, jc", "as"), ("draw draw 3 > 1 draw", "draw draw")],
)
async def test_a_wrong_guess_at_an_unseen_card_costs_the_moves_before_it(one, line, played):
    await one.slash("new", game="klondike", deal=1)
    expected = await one.slash("move", moves=played)
    await one.slash("new", game="klondike", deal=1)
    board = await one.slash("move", moves=line)
    assert board.alt == expected.alt
    assert board.text.splitlines()[2] == "That line turned up a card, and stopped here."


@pytest.mark.parametrize("options", [{}, {"vote": True}, {"take_turns": True}], ids=str)
@pytest.mark.parametrize("guess", ["js", "jc", "draw draw draw", "draw 4d to 5c"])
@pytest.mark.slow
async def test_in_a_shared_game_a_line_stops_at_the_card_that_it_turns_up(
    room, one, two, options, guess
):
    await one.slash("new", game="klondike", deal=1)
    expected = await one.slash("move", moves="as")
    await two.slash("coop", game="klondike", deal=1, **options)
    await two.slash("move", moves=f"as {guess}")
    await room.tick(seconds=10)
    assert (await two.slash("show")).alt == expected.alt


async def test_suggestions_do_not_confirm_a_guess_or_choose_the_base(one):
    async def values(typed):
        return [choice["value"] for choice in await one.suggestions(typed)]

    await one.slash("new", game="klondike", deal=1)
    for typed in ("as js to qh", "as jc to qh", "draw 4h to 5c", "draw 4d to 5c"):
        assert await values(typed) == [typed]
    await one.slash("new", game="castles-end", deal=1)
    assert (await values("8s"), await values("8s>")) == ([], ["8S>f"])


async def test_the_status_names_the_card_that_was_drawn(one):
    board = await one.press(await one.slash("new", game="klondike", deal=1), "Draw")
    assert board.text.splitlines()[-1] == "-# Drew `4♥` · 2 cards home"


@pytest.mark.slow
async def test_play_it_draws_past_cards_that_the_hint_does_not_need(one):
    board, draws = await one.slash("new", game="klondike", deal=1), []
    board = await one.press(board, "Hint", "Hint", "Hint")
    while "Play it" in board.enabled and len(draws) < 25:
        draws.append("`Draw`" in board.text)
        board = await one.press(board, "Play it")
    assert (draws[0], any(draws), sum(draws) < len(draws) / 2) == (False, True, True)


@pytest.mark.parametrize("game", ["chessboard", "lasker", "castles-end"])
async def test_a_first_level_board_offers_the_choice_of_base(one, game):
    assert (await one.slash("new", game=game)).rows[-1] == ["Choose base"]
