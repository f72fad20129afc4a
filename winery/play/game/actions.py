"""What a player asks for, as values."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from typing import ClassVar

from winery.data.playing.games import Game, Status
from winery.data.records import LAST_STEP, Hint, Plan
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.errors import IllegalMove, UnreadableMove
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


class PlayedBlind(IllegalMove):
    """It takes the place of any reason that could depend on the card that was turned up."""

    def __init__(self) -> None:
        super().__init__(
            tr("That line turns up a card, and the rest cannot be played. Stop there.")
        )


@dataclass(frozen=True)
class Line(Action):
    """One or more moves, as the player typed them."""

    line: str

    def __call__(self, game: Game, autoplay: bool) -> Game:
        try:
            history = play_line(game.history, self.line, autoplay=autoplay)
        except RefusedUnseen:
            raise PlayedBlind from None
        if len(history.turns) == len(game.history.turns):  # Cards already home are skipped.
            if not (steps := read_typed_moves(self.line)):
                advice = accepted_forms(game.position.rules)
                raise UnreadableMove(tr("There is no move in that. {advice}.", advice=advice))
            cards = list(dict.fromkeys(step.source for step in steps))
            raise IllegalMove(
                tr_count(
                    "{cards} is already home.",
                    "{cards} are already home.",
                    len(cards),
                    cards=all_of(cards),
                )
            )
        typed = max(game.typed, len(history.moves) - len(game.history.moves))
        return replace(game, history=history, typed=typed)

    def goes_past_a_turned_up_card(self, game: Game, autoplay: bool) -> bool:
        unseen = game.position.unseen
        return bool(unseen) and self(game, autoplay).history.previous.unseen != unseen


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
                return replace(
                    game, history=game.history.play_turn(shortcut.moves, autoplay=autoplay)
                )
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
