"""Positions and moves described by what each card rests on, whichever pile or cell that is in.

Two moves have the same effect if they are the same placement, and a list of placements can be tried
from another position than the one it was found for.
"""

from collections.abc import Iterable
from itertools import pairwise

from winery.engine.cards import DECK, Suit
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.solver.rule_kinds import is_plain

Supports = tuple[int, ...]
"""What each card rests on: another card's number, `TABLE`, `CELL` or `FOUNDATION`."""
Placement = tuple[int, int]
"""A card's number, and what it comes to rest on."""
Placements = tuple[Placement, ...]

TABLE, CELL, FOUNDATION = range(len(DECK), len(DECK) + 3)
CARD_NUMBERS = {card: number for number, card in enumerate(DECK)}
_RANK = len(Suit)
"""What one rank adds to a card's number."""


def supports_of(position: Position) -> Supports:
    supports = [FOUNDATION] * len(DECK)
    for pile in position.piles:
        for under, card in pairwise([TABLE, *map(CARD_NUMBERS.__getitem__, pile)]):
            supports[card] = under
    for in_cell in filter(None, position.cells):
        supports[CARD_NUMBERS[in_cell]] = CELL
    return tuple(supports)


def placement_of(position: Position, move: Move) -> Placement:
    card, (zone, slot) = CARD_NUMBERS[move.card], move.to
    if zone is not Zone.PILE:
        return card, CELL if zone is Zone.CELL else FOUNDATION
    pile = position.piles[slot]
    return card, CARD_NUMBERS[pile[-1]] if pile else TABLE


def placements_of(position: Position, line: Iterable[Move]) -> Placements:
    placements = []
    for move in line:
        placements.append(placement_of(position, move))
        position = position.after([move])
    return tuple(placements)


def move_of(position: Position, placement: Placement) -> Move:
    card, onto = DECK[placement[0]], placement[1]
    if onto == FOUNDATION:
        return Move(card, HOME)
    zone = Zone.CELL if onto == CELL else Zone.PILE
    wanted = DECK[onto] if onto < TABLE else None
    tops = position.tops.items()
    return Move(card, next(to for to, top in tops if to.zone is zone and top == wanted))


def adapt_win(
    rules: Rules, before: Supports, win: Placements, played: Placement
) -> Placements | None:
    """Adapt a win from `before` to the position after `played`, or return None if that fails.

    It tries the win unchanged, then with fewer of that card's moves, then after undoing `played`.
    It knows only the rules of plain games.
    """
    if not is_plain(rules):
        return None
    card, onto = played
    after = (*before[:card], onto, *before[card + 1 :])
    tries = [list(win)]
    for placement in win:
        if placement[0] == card:
            tries.append(tries[-1].copy())
            tries[-1].remove(placement)
    if (origin := before[card]) >= TABLE or DECK[origin] in rules.bases[DECK[card]]:
        tries.append([(card, origin), *win])
    wins = (_play_if_winning(rules, after, one) for one in tries)
    return min((one for one in wins if one is not None), key=len, default=None)


def _play_if_winning(
    rules: Rules, start: Supports, placements: Iterable[Placement]
) -> Placements | None:
    """Return the moves still needed, if they win. A card goes home if its base already has.

    It checks the moves itself, as the engine would make a review take 30% to 80% longer. Any line
    that is shown is still played by the engine.
    """
    supports, held = list(start), [0] * (FOUNDATION + 1)  # How many cards rest on each thing.
    for under in supports:
        held[under] += 1
    played, sent_home = [], set()
    for card, onto in placements:
        if supports[card] == onto or card in sent_home:
            continue
        if onto < TABLE and supports[onto] == FOUNDATION:
            onto = FOUNDATION
            sent_home.add(card)
            if supports[card] == FOUNDATION:
                continue
        if onto == FOUNDATION:
            fits = card < _RANK or supports[card - _RANK] == FOUNDATION
        elif onto == CELL:
            fits = held[CELL] < rules.cells
        elif onto == TABLE:
            fits = rules.refills and held[TABLE] < rules.piles
        else:
            fits = not held[onto] and supports[onto] != CELL
        if not fits or held[card]:
            return None
        is_home = supports[card] == FOUNDATION
        if is_home and (not rules.takes_back or FOUNDATION in supports[card + _RANK :: _RANK]):
            return None
        held[supports[card]] -= 1
        held[onto] += 1
        supports[card] = onto
        played.append((card, onto))
    return tuple(played) if held[FOUNDATION] == len(DECK) else None


class LineBuilder:
    """Turns placements into moves, which the engine plays. A shared ending is played only once."""

    def __init__(self) -> None:
        self._known: dict[object, tuple[Placements, tuple[Move, ...]]] = {}

    def moves(self, position: Position, win: Placements) -> tuple[Move, ...]:
        moves: list[Move] = []
        keys = []
        for done, placement in enumerate(win):
            left = len(win) - done
            key = position.piles, position.cells, left
            if (known := self._known.get(key)) and known[0][-left:] == win[done:]:
                moves += known[1][-left:]
                break
            keys.append(key)
            moves.append(move_of(position, placement))
            position = position.play(moves[-1])
        line = tuple(moves)
        self._known.update(dict.fromkeys(keys, (win, line)))
        return line
