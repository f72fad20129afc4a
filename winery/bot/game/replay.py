"""A game as an animation, or in text as its moves."""

from functools import partial
from hashlib import blake2b

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Row
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.game.message import visibility
from winery.bot.game.view import new_deal, title
from winery.data.players.settings import Player
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.play.game import advice
from winery.play.game.actions import Ability
from winery.play.modes import traits_of
from winery.play.modes.base import Seat
from winery.render.replay import FileCache, draw_replay
from winery.words import current_language, tr, tr_in

_MAX_TEXT_LENGTH = 1000
_GIF_CACHE = FileCache(6_000_000)


@control(Act.REPLAY)
async def replay_game(request: Request) -> Screen:
    seat = await advice.seat_to_show(
        request.services, request.caller, request.game_id, Ability.REPLAY
    )
    shared = traits_of(seat.game).shared
    whose = tr_in("whose replay", "Everyone") if shared else markup.name(request.caller.name)
    where = Where.PRIVATE if shared or request.on_private_message else visibility(seat)
    return _replay_screen(seat, seat.game.history, whose, where)


@control(Act.REPLAY_PAR)
async def replay_solution(request: Request) -> Screen:
    seat, history = await advice.par_line(request.services, request.caller, request.game_id)
    whose = tr_in("whose replay", "Par") if seat.game.par else tr_in("whose replay", "Solution")
    return _replay_screen(seat, history, whose, Where.PRIVATE)


def _replay_screen(seat: Seat, history: History, whose: str, where: Where) -> Screen:
    caption = f"{whose}, {markup.moves(len(history.moves))}"
    text = f"**{title(seat.game)}** · {caption}"
    return Screen([text, replay(history, caption, seat.player), Row(new_deal(seat.game))], where)


def replay(history: History, caption: str, player: Player) -> Part:
    line = write_moves(history.moves)
    text = markup.block(line if len(line) < _MAX_TEXT_LENGTH else line[:_MAX_TEXT_LENGTH] + "…")
    if player.text_only:
        return text
    draw = partial(draw_replay, history, four_colour=player.four_colour)
    first, last = (write_board(one.seen) for one in (history.start, history.position))
    game = f"{history.start.rules.id} {first} {last} {line}"
    name = f"replay-{blake2b(game.encode(), digest_size=12).hexdigest()}-{player.four_colour:d}.gif"

    def drawn() -> bytes:
        return _GIF_CACHE.get(f"{current_language()}-{name}", draw)

    alt = tr("An animated replay: {caption}.", caption=caption)
    return Picture(name, drawn, alt, lambda: text)
