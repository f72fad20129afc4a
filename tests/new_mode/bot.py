"""`/winery allowance`."""

from dataclasses import replace

from winery.play.modes.allowance import Borrow, UndosLeft

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.choices import DealNumber
from winery.bot.display.controls import Control
from winery.bot.display.screen import Screen, Where
from winery.bot.game.message import Board, ModeView, board_screen
from winery.engine.rules import FORTRESS
from winery.play.game.creating import start_game
from winery.play.game.dealing import choose_deal
from winery.play.game.seats import act
from winery.play.modes.base import Seat

BORROW = "allowance-borrow"


class AllowanceView(ModeView[None]):
    def board(self, seat: Seat[None], note: str) -> Board:
        usual, left = super().board(seat, note), UndosLeft.of(seat.game).left
        borrow = Control.on(seat.game, BORROW).button("Borrow")
        return replace(usual, lines=[f"Undos left: {left}"], last_row=[borrow, *usual.last_row])

    def stats_lines(self, stats: int) -> list[str]:
        return [f"**Allowance** · borrowed {stats}"]


@command("allowance", "A game of Fortress with one undo")
async def start(request: Request, deal: DealNumber | None = None) -> Screen:
    cards = await choose_deal(request.services, FORTRESS, deal, None, request.caller.id)
    return board_screen(await start_game(request.services, request.caller, cards, UndosLeft(1)))


@control(BORROW)
async def borrow(request: Request) -> Screen:
    seen = request.control.revision
    seat = await act(request.services, request.caller, Borrow(), request.game_id, seen)
    return board_screen(seat, Where.HERE)
