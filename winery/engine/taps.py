"""Chooses where a card goes when the player taps its button. The solver is never consulted."""

from dataclasses import replace
from enum import IntEnum

from winery.engine.cards import ORDERS, UNSEEN, Card
from winery.engine.moves import DRAW, HOME, Move, Place, Zone
from winery.engine.position import Position


class Landing(IntEnum):
    """The kinds of destination, best first. `BUILD` is a pile with cards, `EMPTY` one without."""

    HOME = 0
    BUILD = 1
    EMPTY = 2
    CELL = 3


def landing(position: Position, to: Place) -> Landing:
    if to == HOME:
        return Landing.HOME
    if to.zone is Zone.CELL:
        return Landing.CELL
    return Landing.BUILD if position.piles[to.slot] else Landing.EMPTY


def choices(position: Position, card: Card, recent: Place | None = None) -> list[Move]:
    """Return the card's distinct moves, starting with the one that a tap would make.

    Only the first empty pile and the first empty cell are listed. A move from cell to cell, or of a
    whole pile to an empty one, changes nothing and is left out. So is a move that would choose the
    base rank, which no tap may do by accident. Among piles to build on, `recent` comes first, so
    that a run that is moved card by card stays together.
    """
    if not (legal := position.destinations(card)):
        return []
    source = position.free_cards[card]
    seen = set() if position.has_base else {Landing.HOME}
    if source.zone is Zone.CELL:
        seen.add(Landing.CELL)
    elif source.zone is Zone.PILE and position.piles[source.slot][0] == card:
        seen.add(Landing.EMPTY)
    places = []
    for to in legal:
        kind = landing(position, to)
        if kind is Landing.BUILD or kind not in seen:
            seen.add(kind)
            places.append((kind, to != recent, to))
    return [Move(card, to) for *_, to in sorted(places)]


def choices_at(position: Position, place: Place, recent: Place | None = None) -> list[Move]:
    """Return the useful moves of a place's button, starting with the one that a tap would make."""
    return [m for m in _moves_at(position, place, recent) if not _is_idle_swap(position, place, m)]


def key_moves(position: Position, place: Place, recent: Place | None = None) -> list[Move]:
    """Return `choices_at`, or else the idle swaps, so that no key fades while its card can move."""
    moves = _moves_at(position, place, recent)
    return moves and ([move for move in moves if not _is_idle_swap(position, place, move)] or moves)


def _moves_at(position: Position, place: Place, recent: Place | None) -> list[Move]:
    """Return every move from a place, best first.

    Where runs move as one, the whole run going onto a card comes first, and then deeper cards come
    before those on top of them.
    """
    if not (position.rules.moves_runs and place.zone is Zone.PILE):
        card = position.tops[place]
        return choices(position, card, recent) if card and card in position.movable else []
    run = position.top_run(place)

    def preference(move: Move) -> int:
        kind = landing(position, move.to)
        return -1 if kind is Landing.BUILD and len(run) > 1 and move.card == run[0] else kind

    return sorted((m for card in run for m in choices(position, card, recent)), key=preference)


def _is_idle_swap(position: Position, source: Place, move: Move) -> bool:
    """Return whether part of a run only goes to another card like the one that it is on.

    That is of use only if the card which it leaves can then go somewhere without its run.
    """
    rules = position.rules
    if not rules.moves_runs or rules.building.is_two_way or source.zone is not Zone.PILE:
        return False
    run = position.top_run(source)
    if move.card == run[0] or landing(position, move.to) is not Landing.BUILD:
        return False
    uncovered = run[run.index(move.card) - 1]
    gained = position.after([move]).destinations(uncovered)
    return set(gained) <= set(position.destinations(uncovered))


def base_choices(position: Position) -> list[Move]:
    """Return the moves that would choose the base. Those that let most cards follow come first."""
    if position.has_base:
        return []
    moves = sorted(move for move in position.legal_moves() if move.to == HOME)
    return sorted(moves, key=lambda move: -len(moves_home(position.seen.after([move]))))


def moves_home(position: Position) -> list[Move]:
    """Return the moves that send cards home until no more can go, lowest card first."""
    singles = ([card] for card in position.cells if card)
    piles = [*map(list, position.piles), *singles, list(position.waste)] * position.has_base
    foundations, order, moves = list(position.foundations), ORDERS[position.base], []
    while ready := [p for p in piles if p and order[p[-1].rank] == foundations[p[-1].suit] + 1]:
        card = min(ready, key=lambda pile: pile[-1]).pop()
        foundations[card.suit] += 1
        moves.append(Move(card, HOME))
    return moves


def draws_to_next_playable(position: Position) -> tuple[Move, ...]:
    """Return the draws that one tap on the stock makes: as far as the next card that can move.

    If there is none, it turns up whatever has not been seen. So whether it does anything at all
    never depends on an unseen card.
    """
    if not position.can_draw:
        return ()
    unseen = () if position.stock_seen else position.stock
    for card in position.stock + (position.waste if unseen else position.waste[:-1]):
        if card != UNSEEN and choices(replace(position, waste=(card,)), card):
            return draws_to(position, card)
    return (DRAW,) * len(unseen)


def seen_stock_moves(position: Position) -> list[Move]:
    """Return the moves that the seen cards of the stock and waste could make once drawn."""
    seen = position.seen
    buried = (card for card in seen.stock + seen.waste[:-1] if card != UNSEEN)
    return [move for card in buried for move in choices(replace(seen, waste=(card,)), card)]


def draws_to(position: Position, card: Card) -> tuple[Move, ...]:
    """Return the draws that next bring a card of the stock or waste to the top of the waste."""
    if card in position.stock:
        return (DRAW,) * (position.stock.index(card) + 1)
    return (DRAW,) * (len(position.stock) + 1 + position.waste.index(card) + 1)


def has_a_tap(position: Position) -> bool:
    """Return whether the player can go on without taking a card back from home."""
    sources = {position.free_cards[card] for card in position.movable} - {HOME}
    has_a_key = any(choices_at(position, place) for place in sources)
    return has_a_key or not position.has_base or bool(draws_to_next_playable(position))


def all_choices(position: Position) -> list[Move]:
    """Return the distinct moves of every card. Moves of cards that are home come last."""
    return [move for card in position.movable for move in choices(position, card)]


def take_backs(position: Position) -> list[Move]:
    """Return the moves that take a card back from home."""
    return [move for move in all_choices(position) if position.is_home(move.card)]
