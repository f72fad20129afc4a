"""What a player asks for, as values."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar

from winery.data.playing.games import Game, Status
from winery.data.records import LAST_STEP, Hint, Plan
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.moves import Move
from winery.engine.notation.move_text import ACCEPTED_FORMS, read_typed_moves
from winery.engine.notation.typed_lines import RefusedUnseen, play_line
from winery.engine.text import listed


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

    def refusal(self, when: str) -> str:
        """The sentence that refuses it. `when` is a phrase such as "in a lesson"."""
        return _REFUSALS[self].format(when=when)


_REFUSALS = {
    Ability.MOVE: "You cannot move {when}.",
    Ability.REDIRECT: "You cannot send a card somewhere else {when}.",
    Ability.SHORTCUT: "There is no shortcut {when}.",
    Ability.UNDO: "You cannot undo a move {when}.",
    Ability.REDO: "You cannot redo a move {when}.",
    Ability.GIVE_UP: "You cannot give up {when}.",
    Ability.HINT: "There is no hint {when}.",
    Ability.ANSWER: "You cannot see the answer {when}.",
    Ability.REVIEW: "There is no review {when}.",
    Ability.REPLAY: "There is no replay {when}.",
    Ability.COPY: "You cannot export the cards {when}.",
    Ability.SAME_DEAL: "You cannot play these cards again {when}.",
    Ability.CHALLENGE: "You cannot post a challenge {when}.",
}


class Action(ABC):
    needs: ClassVar[Ability | None] = Ability.MOVE
    selects_game: ClassVar[bool] = True
    """Whether its game becomes the one that the caller's typed commands act on."""

    @abstractmethod
    def __call__(self, game: Game, autoplay: bool) -> Game:
        """The game afterwards."""


@dataclass(frozen=True)
class Tap(Action):
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return replace(game, history=game.history.tap(self.move, autoplay=autoplay))


@dataclass(frozen=True)
class Redirect(Action):
    """Put the last card moved somewhere else instead."""

    needs = Ability.REDIRECT
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return replace(game, history=game.history.redirect(self.move, autoplay=autoplay))


@dataclass(frozen=True)
class Line(Action):
    """One or more moves, as the player typed them."""

    line: str

    def __call__(self, game: Game, autoplay: bool) -> Game:
        try:
            history = play_line(game.history, self.line, autoplay=autoplay)
        except RefusedUnseen as error:
            raise IllegalMove(error.discreet_reason) from None
        if len(history.turns) == len(game.history.turns):  # Cards already home are skipped.
            if not (steps := read_typed_moves(self.line)):
                raise UnreadableMove(f"There is no move in that. {ACCEPTED_FORMS}.")
            cards = list(dict.fromkeys(step.source for step in steps))
            raise IllegalMove(f"{listed(cards)} {'is' if len(cards) == 1 else 'are'} already home.")
        typed = max(game.typed, len(history.moves) - len(game.history.moves))
        return replace(game, history=history, typed=typed)


@dataclass(frozen=True)
class TakeShortcut(Action):
    needs = Ability.SHORTCUT
    kind: ShortcutKind

    def __call__(self, game: Game, autoplay: bool) -> Game:
        for shortcut in shortcuts(game.history):
            if shortcut.kind is self.kind:
                return replace(
                    game, history=game.history.play_turn(shortcut.moves, autoplay=autoplay)
                )
        raise IllegalMove(f"{self.kind.capitalize()} does not apply just now.")


@dataclass(frozen=True)
class Follow(Action):
    """Play the move that a hint gave, and show the next one of its plan."""

    needs = Ability.HINT
    move: Move

    def __call__(self, game: Game, autoplay: bool) -> Game:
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

    def __call__(self, game: Game, _autoplay: bool) -> Game:
        return replace(game, history=game.history.rewind(self.turns), undos=game.undos + 1)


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
