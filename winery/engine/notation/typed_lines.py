"""Playing a typed line: whole, or not at all."""

from dataclasses import replace

from winery.engine.analysis.runs import carry, run_from, top_run
from winery.engine.cards import Card
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import HOME, Move, Place, Zone
from winery.engine.notation.move_text import Step, name_step, read_steps
from winery.engine.notation.standard_notation import play_standard, standard_moves
from winery.engine.position import Position
from winery.engine.taps import Landing, landing


def play_line(history: History, line: str, *, autoplay: bool) -> History:
    """The game after a typed line. Raises `UnreadableMove` or `IllegalMove`, naming the move.

    A line written without autoplay may build on a card that autoplay would have sent home, or
    move it about first. Such a line is played as written, with autoplay only at its end.
    """
    if words := standard_moves(history.position, line):
        return play_standard(history, words, autoplay=autoplay)
    steps = read_steps(line)
    if not autoplay:
        return _play(history, steps, skip_home=False, autoplay_from=len(steps))
    try:
        played = _play(history, steps, skip_home=True, autoplay_from=0)
    except IllegalMove:
        if as_written := _play_as_written(history, steps):
            return as_written
        raise
    if _undoes_autoplay(played, len(history.turns)):
        return _play_as_written(history, steps) or played
    return played


def _play_as_written(history: History, steps: list[Step]) -> History | None:
    if not all(isinstance(step.source, Card) and step.target is not None for step in steps):
        return None  # Taps and pile numbers would mean other moves without autoplay.
    try:
        return _play(history, steps, skip_home=True, autoplay_from=len(steps) - 1)
    except IllegalMove:
        return None


def _undoes_autoplay(history: History, since: int) -> bool:
    sent: set[Card] = set()
    for chosen, *automatic in history.turns[since:]:
        if chosen.card in sent:
            return True
        sent.update(move.card for move in automatic)
    return False


def _play(history: History, steps: list[Step], *, skip_home: bool, autoplay_from: int) -> History:
    joined = False
    for index, step in enumerate(steps):
        if joined:
            joined = False
            continue
        if step.pairs_with_next and _is_one_move(history.position, step, steps[index + 1]):
            other = steps[index + 1]
            step, joined = Step(f"{step.text} {other.text}", step.source, other.source), True
        try:
            card = _card(history.position, step)
            if skip_home and history.position.is_home(card) and step.target in (None, HOME):
                continue
            history = history.play_turn(
                _moves(history, card, step), autoplay=index >= autoplay_from
            )
        except IllegalMove as error:
            raise IllegalMove(f"{name_step(step, index + 1, len(steps))}: {error}") from None
    return history


def _is_one_move(position: Position, first: Step, second: Step) -> bool:
    card, onto = first.source, second.source
    assert isinstance(card, Card)
    assert isinstance(onto, Card)
    same_pile = position.place_of(card) == position.place_of(onto)
    return onto in position.rules.bases[card] and not same_pile


def _card(position: Position, step: Step) -> Card:
    if isinstance(step.source, Card):
        return step.source
    assert isinstance(step.source, Place)
    if step.source not in position.tops:
        raise IllegalMove(f"{position.rules.name} has no {step.source}.")
    if card := position.tops[step.source]:
        # From pile to pile, the card meant may be further down a run.
        onto = position.tops.get(step.target) if isinstance(step.target, Place) else None
        run = top_run(position, step.source) if step.source.zone is Zone.PILE else ()
        return next((one for one in run[::-1] if onto in position.rules.bases[one]), card)
    raise IllegalMove(f"{step.source} is empty.")


def _moves(history: History, card: Card, step: Step) -> list[Move]:
    """A covered card that is given a pile takes its run with it."""
    position, target = history.position, step.target
    run = run_from(position, card)
    if len(run) > 1 and target not in (None, HOME) and target is not Landing.CELL:
        piles = tuple(tuple(c for c in pile if c not in run[1:]) for pile in position.piles)
        uncovered = replace(position, piles=piles)
        to = _place(History(uncovered), card, step)
        if to.zone is Zone.PILE and target not in run:
            uncovered.play(Move(card, to))
            return carry(position, run, to)
    return [Move(card, _place(history, card, step))]


def _place(history: History, card: Card, step: Step) -> Place:
    position, target = history.position, step.target
    if isinstance(target, Place):
        return target
    if reason := position.why_not_free(card):
        raise IllegalMove(f"{reason}.")
    if isinstance(target, Card):
        return _place_on(position, card, target)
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


def _place_on(position: Position, card: Card, onto: Card) -> Place:
    place = position.place_of(onto)
    if place == HOME and onto != Card(card.rank - 1, card.suit):
        raise IllegalMove(f"{onto} is home.")
    if place != HOME and (reason := position.why_not_free(onto)):
        raise IllegalMove(f"{reason}.")
    return place
