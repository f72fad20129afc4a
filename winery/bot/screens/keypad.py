"""The buttons under a board. They keep their places from move to move, so a thumb can too."""

from discord import ButtonStyle

from winery.bot.controls import Act, Button, Control, Row, rows
from winery.bot.screens.status import ONE_TRY
from winery.data.games import Game
from winery.engine.autoplay import is_safe
from winery.engine.moves import HOME, Place
from winery.engine.taps import Landing, landing
from winery.engine.words import describe_target
from winery.play.hints import LAST_STEP

_STYLES = {
    Landing.HOME: ButtonStyle.success,
    Landing.BUILD: ButtonStyle.primary,
    Landing.EMPTY: ButtonStyle.secondary,
    Landing.CELL: ButtonStyle.secondary,
}


def keypad(game: Game, last_row: list[Button], *, hints: bool = True) -> list[Row]:
    history, piles = game.history, game.rules.piles
    keys = [_key(game, place) for place in game.position.places]
    tools = [
        Control.on(game, Act.UNDO).button("Undo", enabled=bool(history.turns)),
        Control.on(game, Act.REDO).button("Redo", enabled=bool(history.undone)),
        Control.on(game, Act.HINT).button("Hint", enabled=hints),
    ]
    return [
        Row(*keys[: piles // 2]),
        Row(*keys[piles // 2 : piles]),
        *rows(*keys[piles:], *tools),
        Row(Control.on(game, Act.MORE).button("More"), *last_row[:4]),
    ]


def new_deal(game: Game) -> Control:
    """Another of the same game and difficulty."""
    if game.coop:
        return Control.on(game, Act.COOP)
    difficulty = game.rating.difficulty if game.rating else None
    return Control.on(game, Act.NEW, f"{game.rules.id} {difficulty or ''}".strip())


def offers(game: Game, *, stuck: bool, autoplay: bool) -> list[Button]:
    """What the rest of the last row is best used for just now."""
    hint, fresh = game.hint, new_deal(game).button("New deal", ButtonStyle.success)
    if hint and hint.back_to is not None:
        back = Control.on(game, Act.GO_BACK, str(hint.back_to))
        return [back.button("Back to winnable", ButtonStyle.primary)]
    if hint and hint.move is None:
        return [fresh]
    if hint and hint.step == LAST_STEP:
        return [
            Control.on(game, Act.FOLLOW, hint.move or "").button("Play it", ButtonStyle.primary)
        ]
    instead = _alternatives(game, autoplay)
    if stuck:
        restart = Control.on(game, Act.RESTART).button("Restart", enabled=bool(game.history.turns))
        review = Control.on(game, Act.REVIEW).button("Review", ButtonStyle.primary)
        if game.mode in ONE_TRY:
            return [
                *instead[:2],
                restart,
                Control.on(game, Act.ASK_GIVE_UP).button("Give up"),
            ]
        return [*instead[:1], review, restart, fresh]
    return instead


def _key(game: Game, place: Place) -> Button:
    card = game.position.tops[place]
    if card and (moves := game.history.choices(card)):
        style = _STYLES[landing(game.position, moves[0].to)]
        return Control.on(game, Act.TAP, moves[0].code).button(str(card), style)
    return Control.on(game, Act.NOTHING, place.code).button(str(card or "–"), enabled=False)


def _alternatives(game: Game, autoplay: bool) -> list[Button]:
    """None for a card that autoplay would send home from wherever it went."""
    before = game.history.previous
    return [
        Control.on(game, Act.INSTEAD, move.code).button(
            describe_target(before, move), _STYLES[landing(before, move.to)]
        )
        for move in game.history.alternatives()
        if not (autoplay and move.to != HOME and is_safe(before, move.card))
    ]
