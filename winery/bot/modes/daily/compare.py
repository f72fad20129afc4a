"""Compare: everyone's moves against par, and a friend's win step by step. Both are private."""

import re
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from itertools import takewhile

from discord import ButtonStyle, SelectOption

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import (
    MOST_OPTIONS,
    Act,
    Button,
    Control,
    Row,
    UnknownControl,
    rows,
)
from winery.bot.display.screen import Part, Picture, Screen, Where
from winery.bot.game.message import title
from winery.bot.game.review import page_board
from winery.bot.game.review_page import Page, step_lines
from winery.bot.modes.daily import parts
from winery.data.game.games import Game
from winery.data.modes.daily import Entry
from winery.engine.notation.descriptions import describe_move
from winery.play.game.advice import Outcome, Review
from winery.play.game.seats import find_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import daily_of
from winery.play.modes.daily.compare import compare, friends_win
from winery.play.modes.daily.mode import DailyFinish
from winery.render.comparison import Win, draw_comparison, with_a_row
from winery.render.lettering import can_draw
from winery.words import tr, tr_in

_COMPARE, _FRIENDS_WIN = "compare", "friends-win"
_STEP = re.compile("([0-9]{1,20})(?:,([0-9]{1,4}),([0-9]{1,4}),[a-z]+)?")
"""A winner's id. A step adds the length of the win that it belongs to, and its place in that."""


def compare_button(game: Game) -> Button:
    return Control.on(game, _COMPARE).button(tr("Compare"))


@control(_COMPARE)
async def show_comparison(request: Request) -> Screen:
    seat, _ = await _own_finish(request)
    game, board = seat.game, await compare(request.services, seat)
    wins = [entry for entry in board if entry.has_won]
    shown: list[Part] = _chart(seat, wins, len(board)) if wins else [tr("Nobody here has won yet.")]
    friends = [win for win in wins if win.player_id != seat.caller.id]
    if friends:
        menu = Control.on(game, _FRIENDS_WIN)
        shown.append(menu.menu(tr("Step through a friend's win"), map(_option, friends)))
        if len(friends) > MOST_OPTIONS:
            shown.append(menu._replace(detail="any").member_menu(tr("Or find another winner")))
    table = parts.leaderboard_button(daily_of(game), game.day)
    return Screen([*shown, *rows(table, Control.on(game, Act.BOARD).back_button())], Where.ASIDE)


async def _own_finish(request: Request) -> tuple[Seat, DailyFinish]:
    seat = await find_seat(request.services, request.caller, request.game_id)
    if not (isinstance(seat.context, DailyFinish) and request.caller.server_id):
        raise UnknownControl
    return seat, seat.context


def _chart(seat: Seat, winners: list[Entry], players: int) -> list[Part]:
    """Return the picture, and under it any names that its font lacks."""
    assert seat.game.rating
    par, heading = seat.game.rating.par or 0, title(seat.game)
    wins = [_win(entry, own=entry.player_id == seat.caller.id) for entry in winners]
    # Translators: Drawn under a daily's title. {count} of the {players} who played it have won.
    tally = tr("{count} of {players} won", count=len(wins), players=players)
    summary = markup.dotted(tally, tr("par {moves}", moves=par))
    listed = [win for place, win in enumerate(wins) if place < 10 or win.own]
    text = "\n".join([f"**{heading}**", f"-# {summary}", *(_line(win, par) for win in listed)])
    if seat.player.text_only:
        return [text]
    named = with_a_row(wins)
    spoken = (f"#{win.rank} {win.name}, {_figures(win, par)}" for win in named)
    digest = blake2b(repr((heading, summary, wins)).encode(), digest_size=12).hexdigest()
    draw = partial(draw_comparison, heading, tally, par, wins)
    alt = ". ".join([heading, summary, *spoken])
    picture = Picture(f"compare-{digest}.png", draw, alt, lambda: text)
    undrawn = [win for win in named if not can_draw(win.name)]
    key = markup.dotted(*(f"`#{win.rank}` {markup.name(win.name)}" for win in undrawn))
    return [picture, f"-# {key}"] if key else [picture]


def _win(entry: Entry, *, own: bool = False) -> Win:
    assert entry.result
    name = entry.name or tr("Former player")
    return Win(entry.rank, name, entry.result.moves, entry.result.assisted, own)


def _figures(win: Win, par: int) -> str:
    return f"{markup.moves(win.moves)} ({win.against(par)})"


def _line(win: Win, par: int) -> str:
    name = markup.name(win.name)
    name = tr("**{name}** (you)", name=name) if win.own else name
    return f"{markup.place(win.rank, medal=not win.assisted)} {name} · {_figures(win, par)}"


def _option(entry: Entry) -> SelectOption:
    win = _win(entry)
    label = f"#{win.rank} {win.name}"
    how = markup.dotted(markup.moves(win.moves), win.assisted and tr("assisted"))
    return SelectOption(label=label, value=str(entry.player_id), description=how)


@control(_FRIENDS_WIN)
async def step_through(request: Request) -> Screen:
    """Show a step of a win. If a shorter win has replaced it, begin that one at its fork."""
    if not (asked := _STEP.fullmatch(request.chosen)):
        raise UnknownControl
    seat, finish = await _own_finish(request)
    friend, game = await friends_win(request.services, seat, int(asked[1]))
    moves = game.history.moves
    fork, own_move = _fork(finish.best, game)
    first = page = Page(game, Review(Outcome.WON), fork)
    is_replaced = bool(asked[2]) and int(asked[2]) != len(moves)
    if asked[2] and not is_replaced:
        page = replace(first, at=min(int(asked[3]), len(moves)))

    def step(name: str, label: str, to: Page | None) -> Button:
        detail = f"{friend.player_id},{len(moves)},{(to or page).at},{name}"
        return Control.on(seat.game, _FRIENDS_WIN, detail).button(label, enabled=to is not None)

    previous = step("back", tr_in("page", "Previous"), page.back)
    forward = step("next", tr_in("review button", "Next"), page.forward)
    label = tr_in("review button", "To move {number}", number=fork + 1)
    jump = step("fork", label, None if page.at == fork else first)
    leave = compare_button(seat.game)
    (forward if page.coming else leave).style = ButtonStyle.success
    whose = f"**{markup.name(friend.name or '')}**"
    lines = [
        markup.dotted(whose, markup.moves(len(moves)), game.assisted and tr("assisted")),
        is_replaced and tr("They have just improved, so this is their new win."),
        own_move and f"-# {own_move}",
        *step_lines(page),
    ]
    text = "\n".join(str(line) for line in lines if line)
    board = page_board(page, seat.player)
    return Screen([text, board, Row(previous, forward), Row(jump, leave)], Where.ASIDE)


def _fork(own: Game, friends: Game) -> tuple[int, str]:
    """Return how many moves to skip as shared, and a sentence on what the viewer did next."""
    mine, theirs = own.history.moves, friends.history.moves
    if not mine:
        return 0, ""
    if mine == theirs:
        return 0, tr("You played the very same moves.")
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(mine, theirs, strict=False))))
    if shared == len(mine):
        return shared, tr("You stopped before move {number}.", number=shared + 1)
    move = markup.cards(describe_move(own.history.start.after(mine[:shared]), mine[shared]))
    return shared, tr(
        "You part at move {number}, where you played {move}.", number=shared + 1, move=move
    )
