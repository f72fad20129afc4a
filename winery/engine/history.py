"""A game so far: the deal, the turns played, and the turns that Redo would play again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate, chain, pairwise, takewhile

from winery.engine import taps
from winery.engine.autoplay import is_safe, safe_moves
from winery.engine.cards import Card
from winery.engine.errors import IllegalMove, Refusal
from winery.engine.moves import DRAW, HOME, MOVES, Move, Place, Zone
from winery.engine.position import Position
from winery.words import number, tr

MAX_MOVES = 2000

Turn = tuple[Move, ...]
"""A player's move or shortcut, then the moves that autoplay made. Undo and Redo work in turns."""


@dataclass(frozen=True)
class History:
    start: Position
    turns: tuple[Turn, ...] = ()
    undone: tuple[Turn, ...] = ()
    """The turns that were undone, starting with the one that Redo would play next."""

    @cached_property
    def previous(self) -> Position:
        """The position before the last turn."""
        return self.start.after(chain.from_iterable(self.turns[:-1]))

    @cached_property
    def position(self) -> Position:
        return self.previous.after(self.turns[-1]) if self.turns else self.start

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every move played, including autoplay's. The number of moves is the score."""
        return tuple(chain.from_iterable(self.turns))

    @property
    def last_move(self) -> Move | None:
        """The last move that the player chose."""
        return self.turns[-1][0] if self.turns else None

    @cached_property
    def ends_in_shortcut(self) -> bool:
        """Whether the last turn has more than one tap's moves, not counting autoplay's."""
        if not self.turns or len(turn := self.turns[-1]) == 1:
            return False
        tapped = tuple(takewhile(DRAW.__eq__, turn)) or turn[:1]
        rest = list(turn[len(tapped) :])
        return bool(rest) and rest != safe_moves(self.previous.after(tapped))

    @cached_property
    def last_turning_up(self) -> int:
        """How many turns had been played when an unseen card was last turned up, or else 0.

        It replays nothing, since every tap of a ranked game asks.
        """
        start, last, unseen_stock = self.start, 0, len(self.start.stock)
        pairs = chain.from_iterable(map(pairwise, start.piles))
        covers = {on for card, on in pairs if card in start.face_down}
        for played, turn in enumerate(self.turns if start.unseen else (), 1):
            for move in turn:
                if move == DRAW and unseen_stock:
                    unseen_stock, last = unseen_stock - 1, played
                elif move != DRAW and move.card in covers:
                    covers, last = covers - {move.card}, played
        return last

    def positions(self) -> list[Position]:
        """Return the starting position, followed by the position after each turn."""
        return list(accumulate(self.turns, Position.after, initial=self.start))

    def choices(self, card: Card) -> list[Move]:
        """Return the card's distinct moves, starting with the one that a tap would make."""
        return taps.choices(self.position, card, self.last_move.to if self.last_move else None)

    def choices_at(self, place: Place) -> list[Move]:
        """Return the moves of a place's button, starting with the one that a tap would make."""
        return taps.key_moves(self.position, place, self.last_move.to if self.last_move else None)

    def alternatives(self) -> list[Move]:
        """Return the other moves that the last card moved, or another of its run, could make."""
        if (last := self.last_move) is None or last == DRAW or self.ends_in_shortcut:
            return []
        before = self.previous

        def effect(move: Move) -> object:
            return move.card, taps.landing(before, move.to), before.tops.get(move.to)

        source = before.free_cards[last.card]
        is_home = source.zone is Zone.FOUNDATION
        moves = taps.choices(before, last.card) if is_home else taps.choices_at(before, source)
        return [move for move in moves if effect(move) != effect(last)]

    def tap(self, move: Move, *, autoplay: bool) -> "History":
        """Play a move as its button does.

        A draw goes on to the next card that can be played, and a seen card of the stock is drawn.
        """
        position = self.position
        is_buried = move.card in position.stock + position.waste[:-1]
        if is_buried and move in taps.seen_stock_moves(position):
            drawn = self.play_turn(taps.draws_to(position, move.card), autoplay=False)
            return drawn.play(move, autoplay=autoplay)
        if move != DRAW or not position.can_draw:
            return self.play(move, autoplay=autoplay)
        if not (draws := taps.draws_to_next_playable(position)):
            raise IllegalMove(tr("no other card of the stock can be played just now."))
        return self.play_turn(draws, autoplay=autoplay)

    def play(self, move: Move, *, autoplay: bool) -> "History":
        return self.play_turn((move,), autoplay=autoplay)

    def play_turn(self, moves: Sequence[Move], *, autoplay: bool) -> "History":
        """Play several moves as one turn. Autoplay runs only after the last of them."""
        before = self.position
        position = reduce(Position.play, moves, before)
        taken_back = before.is_home(moves[-1].card)
        automatic = safe_moves(position) if autoplay and not taken_back else []
        check_room(len(self.moves) + len(moves) + len(automatic))
        played = History(self.start, (*self.turns, (*moves, *automatic)))
        # Fill the cached properties, or each move of a typed line would replay the whole game.
        position = position.after(automatic) if automatic else position
        vars(played).update(previous=before, position=position, moves=self.moves + played.turns[-1])
        return played

    def redirect(self, move: Move, *, autoplay: bool) -> "History":
        """Replace the last turn, including its autoplay, with one of `alternatives()`."""
        if move not in self.alternatives():
            raise IllegalMove(tr("{card} could not have gone there instead.", card=move.card))
        return History(self.start, self.turns[:-1]).play(move, autoplay=autoplay)

    def rewind(self, turns: int, within: int = 0) -> "History":
        """Go back as `cut` does, or refuse if no turn would be taken back."""
        if not 0 <= turns < len(self.turns):
            raise Refusal(tr("There is no move to undo."))
        return self.cut(turns, within)

    def cut(self, turns: int, within: int = 0) -> "History":
        """Keep this many turns and `within` moves of the next. Redo can play the rest."""
        kept, rest = self.turns[:turns], self.turns[turns:] + self.undone
        if rest and 0 < within < len(rest[0]):
            kept, rest = (*kept, rest[0][:within]), (rest[0][within:], *rest[1:])
        return History(self.start, kept, rest)

    def undo(self) -> "History":
        return self.rewind(len(self.turns) - 1)

    def redo(self) -> "History":
        if not self.undone:
            raise Refusal(tr("There is no move to redo."))
        return History(self.start, self.turns + self.undone[:1], self.undone[1:])


def check_room(moves: int) -> None:
    if moves > MAX_MOVES:
        raise IllegalMove(
            tr("a game holds {most} moves at most, so undo or restart.", most=number(MAX_MOVES))
        )


def write_turns(turns: tuple[Turn, ...]) -> str:
    """Write the stored move log, such as `8D>10 7S>10+AS>f`. A `+` joins one turn's moves."""
    return " ".join(["+".join([move.code for move in turn]) for turn in turns])


def read_turns(log: str) -> tuple[Turn, ...]:
    return tuple([tuple([MOVES[code] for code in turn.split("+")]) for turn in log.split()])


def step_starts(position: Position, turns: Iterable[Turn]) -> list[int]:
    """Return the index of each step's first move, followed by the total number of moves.

    A step is a chosen move with the safe cards that went home after it, or several draws in a row.
    """
    starts, played, last = [], 0, None
    for turn in turns:
        for within, move in enumerate(turn):
            is_automatic = within and move.to == HOME and is_safe(position, move.card)
            if not (is_automatic or move == last == DRAW):
                starts.append(played)
            position, played, last = position.after((move,)), played + 1, move
    return [*starts, played]
