"""Released names that now take other arguments. Only `winery.compat.forwarding` leads here."""

from winery.bot.board import keypad as current
from winery.bot.display.controls import Button, Row
from winery.data.playing.games import Game, ModeName
from winery.data.playing.players import Player
from winery.play.game.actions import Ability
from winery.play.modes import mode_named
from winery.play.modes.base import Allowed, Seat
from winery.play.runtime.club import Caller


def keypad(game: Game, last_row: list[Button], *, hints: bool = True) -> list[Row]:
    rights = _allowed(game)
    return current.keypad(game, rights if hints else rights.without("", Ability.HINT), last_row)


def offers(game: Game, *, stuck: bool, autoplay: bool) -> list[Button]:
    return current.offers(game, _allowed(game), stuck=stuck, autoplay=autoplay)


def _allowed(game: Game) -> Allowed:
    alone = mode_named(ModeName.SOLO).allowed(Seat(Caller(0, ""), Player(0), game, game.touched_at))
    return Allowed(alone.refused, game.mode in (ModeName.DAILY, ModeName.RACE, ModeName.CHALLENGE))
