"""Plays a typed line of moves. If any move is refused, none of the line is played."""

from dataclasses import replace

from winery.engine.analysis.runs import move_run, run_from, top_run
from winery.engine.cards import Card
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import HOME, Move, Place, Zone
from winery.engine.notation.move_text import TypedMove, name_move, read_typed_moves
from winery.engine.notation.standard_notation import play_standard, standard_moves
from winery.engine.position import Position
from winery.engine.taps import Landing, landing


def play_line(history: History, line: str, *, autoplay: bool) -> History:
    """Return the game after a typed line, or raise `UnreadableMove` or `IllegalMove`.

    A line that was written without autoplay may move or build on a card that autoplay would have
    sent home. Such a line is played as written, and autoplay runs only at its end.
    """
    if words := standard_moves(history.position, line):
        return play_standard(history, words, autoplay=autoplay)
    typed_moves = read_typed_moves(line)
    if not autoplay:
        return _play(history, typed_moves, autoplay_from=len(typed_moves))
    try:
        played = _play(history, typed_moves, autoplay_from=0)
    except IllegalMove:
        if as_written := _play_as_written(history, typed_moves):
            return as_written
        raise
    if _takes_back_autoplayed_card(played, len(history.turns)):
        return _play_as_written(history, typed_moves) or played
    return played


def _play_as_written(history: History, typed_moves: list[TypedMove]) -> History | None:
    """Play the moves with autoplay only after the last, or return None if that is not possible."""
    if any(typed.target is None or isinstance(typed.source, Place) for typed in typed_moves):
        return None  # Taps and pile numbers would mean different moves without autoplay.
    try:
        return _play(history, typed_moves, autoplay_from=len(typed_moves) - 1)
    except IllegalMove:
        return None


def _takes_back_autoplayed_card(history: History, since: int) -> bool:
    sent: set[Card] = set()
    for chosen, *automatic in history.turns[since:]:
        if chosen.card in sent:
            return True
        sent.update(move.card for move in automatic)
    return False


def _play(history: History, typed_moves: list[TypedMove], *, autoplay_from: int) -> History:
    """Play the moves, with autoplay after the one at index `autoplay_from` and all later ones."""
    uses_autoplay, remaining = autoplay_from < len(typed_moves), enumerate(typed_moves)
    for index, typed in remaining:
        if typed.pairs_with_next and _is_one_move(history.position, typed, typed_moves[index + 1]):
            _, other = next(remaining)
            typed = TypedMove(f"{typed.text} {other.text}", typed.source, other.source)
        try:
            card = _card_to_move(history.position, typed)
            if uses_autoplay and history.position.is_home(card) and typed.target in (None, HOME):
                continue
            turn = _turn_for(history, card, typed)
            history = history.play_turn(turn, autoplay=index >= autoplay_from)
        except IllegalMove as error:
            name = name_move(typed.text, index + 1, len(typed_moves))
            raise IllegalMove(f"{name}: {error}") from None
    return history


def _is_one_move(position: Position, first: TypedMove, second: TypedMove) -> bool:
    card, onto = first.source, second.source
    assert isinstance(card, Card)
    assert isinstance(onto, Card)
    same_pile = position.place_of(card) == position.place_of(onto)
    return onto in position.rules.bases[card] and not same_pile


def _card_to_move(position: Position, typed: TypedMove) -> Card:
    if isinstance(typed.source, Card):
        return typed.source
    assert isinstance(typed.source, Place)
    if typed.source not in position.tops:
        raise IllegalMove(f"{position.rules.name} has no {typed.source}.")
    if card := position.tops[typed.source]:
        # A move between piles may mean a deeper card of the run, if that is the one that fits.
        onto = position.tops.get(typed.target) if isinstance(typed.target, Place) else None
        run = top_run(position, typed.source) if typed.source.zone is Zone.PILE else ()
        return next((one for one in run[::-1] if onto in position.rules.bases[one]), card)
    raise IllegalMove(f"{typed.source} is empty.")


def _turn_for(history: History, card: Card, typed: TypedMove) -> list[Move]:
    """Return the moves to make. If a covered card is sent to a pile, its whole run goes too."""
    position, target = history.position, typed.target
    run = run_from(position, card)
    is_onto_itself = isinstance(target, Card) and target in run
    if len(run) > 1 and target not in (None, HOME, Landing.CELL) and not is_onto_itself:
        piles = tuple(tuple(c for c in pile if c not in run[1:]) for pile in position.piles)
        uncovered = replace(position, piles=piles)
        to = _destination(History(uncovered), card, typed)
        if to.zone is Zone.PILE:
            uncovered.play(Move(card, to))  # This raises the reason if the card does not fit there.
            return move_run(position, run, to)
    return [Move(card, _destination(history, card, typed))]


def _destination(history: History, card: Card, typed: TypedMove) -> Place:
    position, target = history.position, typed.target
    if isinstance(target, Place):
        return target
    if reason := position.why_not_free(card):
        raise IllegalMove(f"{reason}.")
    if isinstance(target, Card):
        if position.is_home(target) and target != Card(card.rank - 1, card.suit):
            raise IllegalMove(f"{target} is home.")
        if not position.is_home(target) and (reason := position.why_not_free(target)):
            raise IllegalMove(f"{reason}.")
        return position.place_of(target)
    if target is None:
        if position.is_home(card):
            raise IllegalMove(f"{card} is already home; to take it back, say where to.")
        if moves := history.choices(card):
            return moves[0].to
        raise IllegalMove(f"{card} has nowhere to go.")
    for place, top in position.tops.items():
        if top is None and landing(position, place) is target:
            return place
    if target is Landing.EMPTY:
        raise IllegalMove("no pile is empty.")
    raise IllegalMove(
        "no cell is free." if position.cells else f"{position.rules.name} has no cells."
    )
