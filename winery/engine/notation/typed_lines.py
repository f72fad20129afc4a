"""Plays a typed line of moves. If any move is refused, none of the line is played."""

from dataclasses import replace

from winery.engine.analysis.runs import move_run, run_from
from winery.engine.cards import Card
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import CELLS, DRAW, HOME, WASTE, Move, Place, Zone
from winery.engine.notation import move_text
from winery.engine.notation.descriptions import describe_move
from winery.engine.notation.move_text import Drawing, TypedMove, about_move, two_meanings
from winery.engine.notation.standard_notation import play_standard, standard_moves
from winery.engine.position import Position, why_not_free, why_not_on_top
from winery.engine.taps import Landing, draws_to, landing
from winery.engine.text import read_card
from winery.words import all_of, tr


class RefusedUnseen(IllegalMove):
    """A line is refused after it has turned up a card, which its reason may give away."""

    def __init__(self, reason: str, played: History) -> None:
        super().__init__(reason)
        self.played = played
        """The game after the moves before the one that was refused."""


def play_line(history: History, line: str, *, autoplay: bool) -> History:
    """Return the game after a typed line, or raise `UnreadableMove` or `IllegalMove`."""
    if not (words := standard_moves(history.position, line)):
        return _play_cards(history, line, autoplay=autoplay)
    if not all(map(read_card, words)):
        return play_standard(history, words, autoplay=autoplay)
    # A line such as `2c 2d` is played in the one way that is legal, or is refused with both.
    try:
        standard = play_standard(history, words, autoplay=autoplay)
    except IllegalMove:
        return _play_cards(history, line, autoplay=autoplay)
    try:
        cards = _play_cards(history, " ".join(words), autoplay=autoplay)
    except IllegalMove:
        return standard
    since = len(history.turns)
    if len(cards.turns) == since:  # Every card is home already.
        return standard
    if cards.position == standard.position:
        return cards
    meanings, spellings = [], []
    for played in (cards, standard):
        moves = [turn[0] for turn in played.turns[since:]]
        meanings.append(all_of(map(describe_move, played.positions()[since:], moves)))
        spellings.append(move_text.write_moves(played.moves[len(history.moves) :]))
    raise UnreadableMove(about_move(" ".join(words), two_meanings(meanings, spellings)))


def _play_cards(history: History, line: str, *, autoplay: bool) -> History:
    """Play a line that is not in standard notation.

    A line that was written without autoplay may move or build on a card that autoplay would have
    sent home, or count its draws with that card still in the stock. Such a line is played as
    written, and autoplay runs only at its end.
    """
    typed_moves = move_text.read_typed_moves(line, history.position.rules)
    if not autoplay:
        return _play(history, typed_moves, autoplay_from=len(typed_moves))
    try:
        played = _play(history, typed_moves, autoplay_from=0)
    except IllegalMove:
        if as_written := _play_as_written(history, typed_moves):
            return as_written
        raise
    # A solver's line spells out its draws and its moves home.
    has_draws = any(typed.source is Drawing.ONCE for typed in typed_moves)
    counts_draws = has_draws and any(typed.target == HOME for typed in typed_moves)
    if counts_draws or _takes_back_autoplayed_card(played, len(history.turns)):
        return _play_as_written(history, typed_moves) or played
    return played


def _play_as_written(history: History, typed_moves: list[TypedMove]) -> History | None:
    """Play the moves with autoplay only after the last, or return None if that is not possible."""
    card_moves = (typed for typed in typed_moves if typed.source is not Drawing.ONCE)
    if any(typed.target is None or isinstance(typed.source, Place) for typed in card_moves):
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
        sent.update(move.card for move in automatic if move != DRAW)
    return False


def _play(history: History, typed_moves: list[TypedMove], *, autoplay_from: int) -> History:
    """Play the moves, with autoplay after the one at index `autoplay_from` and all later ones."""
    uses_autoplay, remaining = autoplay_from < len(typed_moves), enumerate(typed_moves)
    unseen = history.position.unseen
    for index, typed in remaining:
        if typed.pairs_with_next and _is_one_move(history.position, typed, typed_moves[index + 1]):
            _, other = next(remaining)
            typed = TypedMove(f"{typed.text} {other.text}", typed.source, other.source)
        try:
            history = _play_one(history, typed, uses_autoplay, autoplay=index >= autoplay_from)
        except IllegalMove as error:
            reason = about_move(typed.text, error.words, index, len(typed_moves))
            if history.position.unseen != unseen:
                raise RefusedUnseen(reason, history) from None
            raise IllegalMove(reason) from None
    return history


def _play_one(history: History, typed: TypedMove, skips_home: bool, *, autoplay: bool) -> History:
    position = history.position
    if isinstance(typed.source, Drawing):
        draw = history.play if typed.source is Drawing.ONCE else history.tap
        return draw(DRAW, autoplay=autoplay)
    card = _card_to_move(position, typed)
    if skips_home and position.is_home(card) and typed.target in (None, HOME):
        return history
    if card in position.stock + position.waste[:-1] and card not in position.unseen:
        if isinstance(typed.target, Card) and typed.target in position.unseen:
            raise IllegalMove(why_not_free(position, typed.target))
        history = history.play_turn(draws_to(position, card), autoplay=False)
    return history.play_turn(_turn_for(history, card, typed), autoplay=autoplay)


def _is_one_move(position: Position, first: TypedMove, second: TypedMove) -> bool:
    card, onto = first.source, second.source
    assert isinstance(card, Card)
    assert isinstance(onto, Card)
    is_unseen = not position.unseen.isdisjoint((card, onto))
    same_pile = position.place_of(card) == position.place_of(onto) and not is_unseen
    return onto in position.rules.bases[card] and not same_pile


def _card_to_move(position: Position, typed: TypedMove) -> Card:
    if isinstance(typed.source, Card):
        return typed.source
    assert isinstance(typed.source, Place)
    card = position.card_to_move(typed.source)
    # A move between piles may mean a deeper card of the run, if that is the one that fits.
    onto = position.tops.get(typed.target) if isinstance(typed.target, Place) else None
    run = position.top_run(typed.source) if typed.source.zone is Zone.PILE else ()
    if position.rules.moves_runs and onto is None and typed.target != HOME:
        return next((one for one in run if _may_go_to_an_empty_pile(position, one)), card)
    return next((one for one in run[::-1] if onto in position.rules.bases[one]), card)


def _may_go_to_an_empty_pile(position: Position, card: Card) -> bool:
    return any(landing(position, to) is Landing.EMPTY for to in position.destinations(card))


def _turn_for(history: History, card: Card, typed: TypedMove) -> list[Move]:
    """Return the moves to make. If a covered card is sent to a pile, its whole run goes too."""
    position, target = history.position, typed.target
    run = () if position.rules.moves_runs else run_from(position, card)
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
    if reason := why_not_free(position, card):
        raise IllegalMove(reason)
    if isinstance(target, Card):
        follows = (target.suit, position.order(target) + 1) == (card.suit, position.order(card))
        if position.is_home(target) and not follows:
            raise IllegalMove(tr("{target} is home.", target=target))
        if not position.is_home(target) and (reason := why_not_on_top(position, target)):
            raise IllegalMove(reason)
        return position.place_of(target)
    if target is None:
        if position.is_home(card):
            raise IllegalMove(
                tr("{card} is already home; to take it back, say where to.", card=card)
            )
        if moves := history.choices(card):
            return moves[0].to
        if HOME in position.destinations(card):
            raise IllegalMove(
                tr("to make its rank the base, write {card}>home.", card=card.code.lower())
            )
        raise IllegalMove(tr("{card} has nowhere to go.", card=card))
    for place, top in position.tops.items():
        if top is None and place != WASTE and landing(position, place) is target:
            return place
    if target is Landing.EMPTY:
        raise IllegalMove(tr("no pile is empty."))
    if not position.rules.refills_cells:
        return CELLS[0]  # Playing the move gives the reason.
    if position.cells:
        raise IllegalMove(tr("no cell is free."))
    raise IllegalMove(tr("{game} has no cells.", game=position.rules.name))
