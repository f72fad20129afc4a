"""The buttons under a board. They keep their places from move to move, so a thumb can too."""

from discord import ButtonStyle

from winery.bot.controls import Act, Button, Control, Row, rows
from winery.data.games import Game
from winery.engine.moves import Place
from winery.engine.taps import Landing, landing
from winery.engine.words import describe_target

_STYLES = {
    Landing.HOME: ButtonStyle.success,
    Landing.BUILD: ButtonStyle.primary,
    Landing.EMPTY: ButtonStyle.secondary,
    Landing.CELL: ButtonStyle.secondary,
}


def keypad(game: Game, *, stuck: bool) -> list[Row]:
    history, piles = game.history, game.rules.piles
    keys = [_key(game, place) for place in game.position.places]
    tools = [
        Control.on(game, Act.UNDO).button("Undo", enabled=bool(history.turns)),
        Control.on(game, Act.REDO).button("Redo", enabled=bool(history.undone)),
    ]
    ways_out = [
        Control.on(game, Act.RESTART).button("Restart", enabled=bool(history.turns)),
        Control.on(game, Act.NEW, game.rules.id).button("New deal", ButtonStyle.success),
    ]
    last_row = [Control.on(game, Act.MORE).button("More"), *_alternatives(game)]
    return [
        Row(*keys[: piles // 2]),
        Row(*keys[piles // 2 : piles]),
        *rows(*keys[piles:], *tools),
        Row(*last_row[:3], *ways_out) if stuck else Row(*last_row[:5]),
    ]


def _key(game: Game, place: Place) -> Button:
    card = game.position.tops[place]
    if card and (moves := game.history.choices(card)):
        style = _STYLES[landing(game.position, moves[0].to)]
        return Control.on(game, Act.TAP, moves[0].code).button(str(card), style)
    return Control.on(game, Act.NOTHING, place.code).button(str(card or "–"), enabled=False)


def _alternatives(game: Game) -> list[Button]:
    before = game.history.previous
    return [
        Control.on(game, Act.INSTEAD, move.code).button(
            describe_target(before, move), _STYLES[landing(before, move.to)]
        )
        for move in game.history.alternatives()
    ]
