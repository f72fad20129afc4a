"""What a player can do to a game, each as a value that can be applied to it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from typing import ClassVar

from winery.data.game.games import Game, Status
from winery.data.records import LAST_STEP, Hint, Plan
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.errors import IllegalMove, Refusal, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import DRAW, Move
from winery.engine.notation.move_text import accepted_forms, read_typed_moves
from winery.engine.notation.typed_lines import RefusedUnseen, play_line
from winery.words import all_of, tr, tr_count


class Ability(StrEnum):
    """Something that a seat may or may not allow."""

    MOVE = "move"
    REDIRECT = "other place"
    SHORTCUT = "shortcut"
    UNDO = "undo"
    REDO = "redo"
    GIVE_UP = "giving up"
    HINT = "hint"
    ANSWER = "answer"
    REVIEW = "review"
    REPLAY = "replay"
    COPY = "copying the cards"
    SAME_DEAL = "second game at these cards"
    CHALLENGE = "posting a challenge"


class Action(ABC):
    needs: ClassVar[Ability | None] = Ability.MOVE
    selects_game: ClassVar[bool] = True
    """Whether its game becomes the one that the caller's typed commands act on."""

    @abstractmethod
    def __call__(self, game: Game, autoplay: bool) -> Game:
        """Return the game as it is afterwards."""


@dataclass(frozen=True)
class Tap(Action):
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return replace(game, history=game.history.tap(self.move, autoplay=autoplay))


@dataclass(frozen=True)
class Redirect(Action):
    """Put the last card moved somewhere else instead. If it turned a card up, this is an undo."""

    needs = Ability.REDIRECT
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
        history = game.history.redirect(self.move, autoplay=autoplay)
        has_looked = game.history.previous.unseen != game.position.unseen
        return replace(game, history=history, undos=game.undos + has_looked)


@dataclass(frozen=True)
class ReadLine(Action):
    """A typed line, already played through to the history that it leads to."""

    history: History
    stops_short: bool = False

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        typed = max(game.typed, len(self.history.moves) - len(game.history.moves))
        return replace(game, history=self.history, typed=typed)


@dataclass(frozen=True)
class Line(Action):
    """One or more moves, as the player typed them."""

    line: str

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return self.read(game.history, autoplay)(game, autoplay)

    def read(self, before: History, autoplay: bool, *, shared: bool = False) -> ReadLine:
        """Play the line through, or refuse it.

        One that has turned up a card is played as far as it can be, since a refusal would test a
        guess for free. A shared game limits a line's length, so there it stops at that card.
        """
        try:
            history, stops_short = play_line(before, self.line, autoplay=autoplay), False
        except RefusedUnseen as refusal:
            history, stops_short = refusal.played, True
        if len(history.turns) == len(before.turns):  # Cards already home are skipped.
            raise self._why_no_move(before)
        if shared and history.previous.unseen != before.position.unseen:
            return ReadLine(_until_a_card_turns_up(before, history), stops_short=True)
        return ReadLine(history, stops_short)

    def _why_no_move(self, history: History) -> Refusal:
        if not (steps := read_typed_moves(self.line)):
            advice = accepted_forms(history.position.rules)
            return UnreadableMove(tr("There is no move in that. {advice}.", advice=advice))
        cards = list(dict.fromkeys(step.source for step in steps))
        count, named = len(cards), all_of(cards)
        return IllegalMove(
            tr_count("{cards} is already home.", "{cards} are already home.", count, cards=named)
        )


def _until_a_card_turns_up(before: History, after: History) -> History:
    history = before
    while history.position.unseen == before.position.unseen:
        history = history.play_turn(after.turns[len(history.turns)], autoplay=False)
    return history


_DOES_NOT_APPLY = {
    ShortcutKind.FINISH: tr("Finish does not apply just now."),
    ShortcutKind.HOME: tr("Home does not apply just now."),
    ShortcutKind.RUN: tr("Run does not apply just now."),
}


@dataclass(frozen=True)
class TakeShortcut(Action):
    needs = Ability.SHORTCUT
    kind: ShortcutKind

    def __call__(self, game: Game, autoplay: bool) -> Game:
        for shortcut in shortcuts(game.history):
            if shortcut.kind is self.kind:
                history = game.history.play_turn(shortcut.moves, autoplay=autoplay)
                return replace(game, history=history)
        raise IllegalMove(_DOES_NOT_APPLY[self.kind])


@dataclass(frozen=True)
class Follow(Action):
    """Play the move that a hint gave, and show the next one of its plan."""

    needs = Ability.HINT
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
        planned = game.plan.rest_from(game.position) if game.plan else ()
        if self.move == DRAW and (draws := tuple(takewhile(DRAW.__eq__, planned))):
            history = game.history.play_turn(draws, autoplay=autoplay)  # Past cards not needed.
        else:
            history = game.history.tap(self.move, autoplay=autoplay)
        rest = game.plan.rest_from(history.position) if game.plan else ()
        hint = Hint(LAST_STEP, rest[0].code) if rest else None
        return replace(game, history=history, hint=hint, assisted=True)


@dataclass(frozen=True)
class Undo(Action):
    needs = Ability.UNDO

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, history=game.history.undo(), undos=game.undos + 1)


@dataclass(frozen=True)
class Redo(Action):
    needs = Ability.REDO

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, history=game.history.redo())


@dataclass(frozen=True)
class Rewind(Action):
    """Go back to when this many turns had been played. It counts as one undo."""

    needs = Ability.UNDO
    turns: int
    within: int = 0
    """How many moves of the next turn are kept too, as in the middle of a Run."""

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        history = game.history.rewind(self.turns, self.within)
        return replace(game, history=history, undos=game.undos + 1)


@dataclass(frozen=True)
class GiveUp(Action):
    needs = Ability.GIVE_UP

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, status=Status.GIVEN_UP)


@dataclass(frozen=True)
class ShowHint(Action):
    """Store a hint with the game, which stays marked as assisted from then on."""

    needs = Ability.HINT
    hint: Hint
    plan: Plan | None

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, hint=self.hint, plan=self.plan, assisted=True)
