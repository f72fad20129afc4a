"""Every move has a button or a place in More's menu, and each of those does what it shows."""

from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest
from discord import ButtonStyle, ui

from tests.known import CASES, endgame
from tests.loopback.people import Person
from tests.shown import BUTTON, SELECT, visible
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import CardKeys
from winery.bot.game.message import board_screen
from winery.bot.game.more import menu_of_moves
from winery.bot.game.status import why_stuck
from winery.engine.analysis.shortcuts import shortcuts
from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import DRAW, MOVES, Zone
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import GAMES
from winery.play.game.seats import find_seat
from winery.play.modes import traits_of
from winery.play.modes.coop import CoopState
from winery.play.runtime.services import Caller

GREY = ButtonStyle.secondary
each_mode = pytest.mark.parametrize("mode", ["new", "coop", "race"])


async def seat_of(person):
    return await find_seat(
        person.room.services, Caller(person.id, "", channel_id=person.channel.id)
    )


async def start(mode, one, two, game):
    """Gives the first player's board."""
    if mode != "race":
        return await one.slash(mode, game=game, deal=1)
    lobby = await one.slash("race", game=game, difficulty="easy")
    await one.press(await two.press(lobby, "Join"), "Start")
    await one.room.tick(seconds=5)
    return await one.slash("show")


def thinned(position, ranks):
    """The deal with its lowest ranks home, which leaves room to move as a late position does."""
    if not ranks:
        return position

    def left(cards):
        return tuple(card for card in cards if card.rank > ranks)

    piles = tuple(map(left, position.piles))
    return replace(
        position,
        piles=piles,
        cells=tuple(card if card and card.rank > ranks else None for card in position.cells),
        foundations=tuple(max(ranks, home) for home in position.foundations),
        face_down=position.face_down.intersection(card for pile in piles for card in pile[:-1]),
        stock=left(position.stock),
    )


def seats_along_random_games(seat, rules):
    random = Random(rules.id)
    for ranks in (0, 2, 4, 6, 8, 9):
        history = History(thinned(deal(rules, random.randrange(1, 10**6)), ranks))
        for _ in range(20):
            if history.position.is_won or not (legal := history.position.legal_moves()):
                break
            game = replace(seat.game, history=history)
            if traits_of(game).shared:
                game = replace(CoopState.of(game), movers=[0] * len(history.turns)).stored_in(game)
            yield replace(seat, game=game)
            history = history.play(random.choice(legal), autoplay=False)


def offers(seat):
    """The board's enabled buttons and More's options, each as its control, label and style."""
    found = []
    for part in [*board_screen(seat).parts, *menu_of_moves(seat)]:
        for row in part.rows({}) if isinstance(part, CardKeys) else [part]:
            for item in row.children if isinstance(row, ui.ActionRow) else ():
                control = Control.read(item.custom_id)
                if isinstance(item, ui.Select):
                    found += [
                        (control._replace(detail=o.value), o.label, None) for o in item.options
                    ]
                elif not item.disabled:
                    found.append((control, item.label, item.style))
    return [(control, visible(label), style) for control, label, style in found]


def table(position):
    """What is the same whichever pile or cell holds which cards. The stock is a ring."""
    ring = frozenset(position.stock + position.waste)
    base = position.has_base and position.base
    return sorted(position.piles), sorted(filter(None, position.cells)), base, ring


def results_of_every_move(position):
    """Each legal move and where it leads, including that of a seen card once it is drawn."""
    drawn = position
    for _ in range(len(position.stock + position.waste) + 2):
        for move in drawn.legal_moves():
            is_known = move.card not in position.unseen
            if move != DRAW and is_known and (drawn is position or move.card in drawn.waste):
                yield move, table(drawn.play(move))
        drawn = drawn.play(DRAW) if drawn.can_draw else drawn


def target(position, move):
    if move.to.zone is Zone.PILE:
        return str(position.tops[move.to] or "empty")
    return "cell" if move.to.zone is Zone.CELL else "home"


def check_every_move_is_offered(seat, offered):
    history, position = seat.game.history, seat.game.position
    fresh = [
        MOVES[control.detail]
        for control, _, _ in offered
        if control.act != Act.INSTEAD and control.detail in MOVES
    ]
    reached = [table(history.tap(move, autoplay=False).position) for move in fresh]
    for move, result in results_of_every_move(position):
        assert result in [table(position), *reached], (move, describe_position(position))
    assert DRAW in fresh or not position.unseen.intersection(position.stock)
    keys = [MOVES[c.detail] for c, _, _ in offered if c.act == Act.TAP and c.detail != DRAW.code]
    lit = {position.place_of(move.card) for move in keys}
    for move in position.legal_moves() if position.has_base else ():
        if move != DRAW and not position.is_home(move.card):
            changes = table(position.play(move)) != table(position)
            assert position.place_of(move.card) in lit or not changes, move


def check_labels(seat, offered, *, ranked):
    """Gives how many corrections and Runs it saw."""
    history, position, seen = seat.game.history, seat.game.position, 0
    for control, label, style in offered:
        code, _, replaced = control.detail.partition(" ")
        if control.act == Act.SHORTCUT and code == "run":
            (run,) = (one for one in shortcuts(history) if one.kind == code)
            assert label == f"Run → {target(position, run.moves[-1])}"
            seen += 1
        elif code in MOVES and (replaced or control.act == Act.INSTEAD):
            move, before = MOVES[code], history.previous
            card = "" if move.card == history.last_move.card else f"{move.card} "
            assert label == f"{card}→ {target(before, move)} instead"
            assert (replaced, style or GREY) == (history.last_move.code, GREY)
            assert not ranked or before.unseen == position.unseen
            seen += 1
        else:
            assert "instead" not in label
    return seen


@pytest.mark.slow
@each_mode
async def test_every_move_is_offered_and_a_correction_or_a_run_says_what_it_does(one, two, mode):
    await start(mode, one, two, "fortress")
    first = await seat_of(one)
    for rules in GAMES.values():
        labelled = 0
        for seat in seats_along_random_games(first, rules):
            offered = offers(seat)
            check_every_move_is_offered(seat, offered)
            labelled += check_labels(seat, offered, ranked=mode == "race")
        assert labelled, rules.id


@pytest.mark.slow
@each_mode
async def test_each_option_of_the_menu_makes_the_move_that_it_names(one, two, mode):
    random, kinds = Random(1), set()
    board = await start(mode, one, two, "klondike")
    for _ in range(30):
        if (before := await seat_of(one)).game.is_over:
            break
        more, history = await one.press(board, "More"), before.game.history
        menus = [menu for menu in more.all(SELECT) if ":other-move:" in menu["custom_id"]]
        if not menus or random.random() < 0.5:
            board = await one.press(more, "Back")
            keys = [b["custom_id"] for b in board.all(BUTTON) if not b.get("disabled")]
            keys = [key for key in keys if ":tap:" in key]
            board = await one.click(board, random.choice(keys)) if keys else board
            continue
        option = random.choice(menus[0]["options"])
        board = await one.select(more, menus[0]["custom_id"], option["value"])
        after = (await seat_of(one)).game.history
        assert after.last_move.code == option["value"].split()[0]
        kept = len(history.turns) - visible(option["label"]).endswith("instead")
        assert after.turns[:kept] == history.turns[:kept]
        assert all(set(turn) == {DRAW} for turn in after.turns[kept:-1])
        kinds.add(option.get("description"))
    assert "Play a card seen in the stock" in kinds


async def klondike_50(person):
    await person.slash("new", game="klondike", deal=50)
    return await person.slash("move", moves=(CASES / "inputs/klondike-50.txt").read_text())


async def test_the_top_of_a_run_goes_home_from_the_menu(one):
    board = await one.choose(await one.press(await klondike_50(one), "More"), "4♦ → home")
    assert board.text.splitlines()[-1] == "-# `4♦ → home`"


async def test_a_correction_that_moves_another_card_says_what_it_replaced(one):
    moved = await one.press(await klondike_50(one), "5♣")
    assert moved.button("4♦ → home instead")["style"] == GREY.value
    board = await one.press(moved, "4♦ → home instead")
    assert board.text.splitlines()[-1] == "-# Replaced: `5♣ → 6♥` · last move `4♦ → home`"


async def test_a_card_that_can_only_go_to_its_like_has_a_grey_key(one):
    board = await one.press(await one.slash("new", game="klondike", deal=21), "10♣", "Draw")
    assert board.button("10♣")["style"] == GREY.value
    assert (await one.press(board, "10♣")).text.splitlines()[-1] == "-# `10♣ → J♦`"


def test_a_run_that_can_only_go_between_like_cards_is_said_to_go_in_circles():
    position = endgame(GAMES["klondike"], "KS QH", "KC", "JS JH JC JD KD KH QD QS QC")
    game = SimpleNamespace(history=History(position), position=position, assisted=True)
    assert why_stuck(game, one_try=False) == (
        "**No moves left** but ones that go in circles. Take a new deal."
    )


async def test_more_moves_than_a_menu_holds_go_on_in_another(one):
    runs = [" ".join(card.code for card in DECK[::-1] if card.suit == suit) for suit in range(4)]
    board = await one.paste(endgame(GAMES["lasker"], *runs))
    menus = (await one.press(board, "More")).all(SELECT)
    assert [len(m["options"]) for m in menus if ":other-move:" in m["custom_id"]] == [25, 23]


async def test_those_who_take_turns_play_a_seen_card_of_the_stock_as_one_move(one, two):
    board = await one.slash("coop", game="klondike", deal=1, take_turns=True)
    for person in (one, two, one, two):
        board = await person.press(board, "Draw")
    await one.choose(await one.press(board, "More"), "4♥ → 5♣")
    assert (await seat_of(one)).game.history.last_move == MOVES["4H>3"]


async def test_by_vote_a_seen_card_of_the_stock_is_one_ballot_from_the_menu(room, one):
    await one.slash("coop", game="klondike", deal=1, vote=True)
    for _ in range(4):
        await one.slash("move", moves="next")
        await room.tick(seconds=10)
    await room.wait(minutes=2)
    await one.choose(await one.press(await one.slash("show"), "More"), "4♥ → 5♣")
    await room.tick(seconds=10)
    assert (await seat_of(one)).game.history.last_move == MOVES["4H>3"]


@pytest.mark.slow
async def test_the_last_releases_corrections_and_menus_still_move(discord, connected):
    person = Person(discord, 7)
    await person.slash("new", game="klondike", deal=50)
    board = await person.slash("move", moves=(CASES / "inputs/klondike-50.txt").read_text())

    async def choose(board, act, code):
        released = Control.read(board.button("More")["custom_id"])._replace(act=act)
        board = await person.select(board, released.id, code)
        return board, board.text.splitlines()[-1]

    board, said = await choose(await person.press(board, "5♣"), "instead", "4D>f")
    assert said == "-# `4♦ → home`"
    assert (await choose(board, "take-back", "4D>2"))[1] == "-# `4♦ → 5♣`"
    await person.slash("new", game="klondike", deal=1)
    board = await person.slash("move", moves="draw draw draw draw")
    assert (await choose(board, "from-stock", "4H>3"))[1] == "-# `4♥ → 5♣`"
