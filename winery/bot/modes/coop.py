"""`/winery coop`, and what a shared board says that a solo one does not."""

from datetime import UTC, datetime

from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from winery.bot.board.message import board_screen
from winery.bot.board.more import give_up_screen
from winery.bot.board.view import ModeView
from winery.bot.core.request import Request
from winery.bot.core.router import command, control, draws_post
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.options import (
    DIFFICULTY_CHOICES,
    GAME_CHOICES,
    HOW_HARD,
    WHICH_DEAL,
    WHICH_GAME,
    DealNumber,
)
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game, ModeName
from winery.engine.notation.descriptions import describe_move
from winery.engine.rules import WINERY, find_rules
from winery.engine.text import counted
from winery.play.game.actions import Action, GiveUp, Redirect, TakeShortcut, Tap
from winery.play.game.changes import act, seat_in_play
from winery.play.game.seats import watch
from winery.play.modes.base import Seat
from winery.play.modes.coop.ballots import WINDOW, tally
from winery.play.modes.coop.mode import another_coop, is_stranded, start_coop
from winery.play.modes.coop.motions import VOTE_SECONDS, Motion, action_for, open_votes
from winery.play.modes.coop.team import Team, is_in_charge, state
from winery.play.runtime.club import Club

_MOST_CREDITED = 20
_CHOICES_SHOWN = 2


class CoopView(ModeView[Team]):
    shared = True

    def title(self, game: Game) -> str:
        return f"{game.rules.name} co-op"

    def byline(self, seat: Seat[Team]) -> str:
        return f"#{seat.game.number}" if seat.game.number else ""

    def lines(self, seat: Seat[Team]) -> list[str]:
        return [
            *_tallies(seat),
            _ballots(seat) if state(seat.game).by_vote else _who(seat),
        ]

    def post_revision(self, seat: Seat[Team]) -> int:
        """A ballot changes the post, though not the game."""
        post = seat.context.post
        return post.revision if post and state(seat.game).by_vote else seat.game.revision

    def note(self, seat: Seat[Team], note: str) -> str:
        """The action may only have been voted for."""
        return "" if open_votes(seat, seat.context) else note

    def last_row(self, seat: Seat[Team], usual: list[Button]) -> list[Button]:
        return _vote_buttons(seat) + usual

    def more(self, seat: Seat[Team]) -> list[Row]:
        return rows(_bring_down(seat.game))

    def give_up_stakes(self, seat: Seat[Team]) -> str:
        if is_in_charge(seat):
            return super().give_up_stakes(seat)
        return "This casts your vote; most who have moved must agree."

    def another(self, game: Game) -> Control:
        return Control.on(game, Act.COOP)

    def finish_lines(self, seat: Seat[Team]) -> list[str]:
        return [*super().finish_lines(seat), _credits(seat)]

    def too_late(self, request: Request, seat: Seat[Team]) -> Screen | None:
        """A late redraw of the shared message could cover a newer picture."""
        message = request.interaction.message
        if not message or request.on_private_message or is_stranded(seat, message.id):
            return None
        sentence = "The board had moved on, so that tap changed nothing."
        return Screen([sentence, *rows(_bring_down(seat.game))])


VIEW = CoopView()


@command("coop", "One board that everyone here may play")
@app_commands.describe(
    game=WHICH_GAME,
    difficulty=HOW_HARD,
    deal=WHICH_DEAL,
    take_turns="No two moves in a row by one person",
    vote="A tap is a vote, and the leading move is played",
)
@app_commands.choices(game=GAME_CHOICES, difficulty=DIFFICULTY_CHOICES)
async def coop(
    request: Request,
    game: str = WINERY.id,
    difficulty: str | None = None,
    deal: DealNumber | None = None,
    take_turns: bool = False,
    vote: bool = False,
) -> Screen:
    club, caller, rules = request.club, request.caller, find_rules(game)
    return board_screen(await start_coop(club, caller, rules, deal, difficulty, take_turns, vote))


@control(Act.COOP, greets=True)
async def play_again(request: Request) -> Screen:
    return board_screen(await another_coop(request.club, request.caller, request.game_id))


@control(Act.SECOND)
async def second(request: Request) -> Screen:
    """For the starter or a moderator, seconding is final, so giving up is confirmed first."""
    club, caller, game_id, seen = (
        request.club,
        request.caller,
        request.game_id,
        request.control.revision,
    )
    seat = await seat_in_play(club, caller, game_id, seen)
    if request.chosen not in set(Motion) or not seat.game.coop:
        raise UnknownControl
    action = action_for(seat, Motion(request.chosen))
    if isinstance(action, GiveUp) and is_in_charge(seat):
        return give_up_screen(seat)
    return board_screen(await act(club, caller, action, game_id, seen), Where.HERE)


@draws_post(ModeName.COOP)
async def current_post(club: Club, game_id: int) -> Screen:
    return board_screen(await watch(club, game_id), Where.HERE)


def _bring_down(game: Game) -> Button:
    return Control.on(game, Act.BRING_DOWN).button("Bring the board down")


def _who(seat: Seat[Team]) -> str:
    """Who moved last, or who may move first."""
    game, coop = seat.game, state(seat.game)
    if not game.history.turns:
        return "Anyone may move" + (", but not twice in a row" if coop.take_turns else "")
    mover = seat.context.members.get(coop.movers[len(game.history.turns) - 1])
    return f"Last move by **{markup.name(mover.name) if mover else 'someone'}**"


def _ballots(seat: Seat[Team]) -> str:
    """Always two short lines, so that the keypad stays still under the voters' thumbs."""
    choices = tally(seat)
    if not choices:
        how = f"The leader is played after {WINDOW.seconds} seconds."
        return f"🗳️ Tap to vote for the next move.\n-# {how}"
    shown = [
        f"{markup.cards(_describe(seat.game, action))} {len(by)}"
        for action, by in choices[:_CHOICES_SHOWN]
    ]
    votes = counted(sum(len(by) for _, by in choices), "vote")
    closes = format_dt(choices[0][1][0].closes_at or seat.now, "R")
    return f"🗳️ {markup.dotted(*shown)}\n-# {votes} · closes {closes}"


def _describe(game: Game, action: Action) -> str:
    match action:
        case Tap(move):
            return describe_move(game.position, move)
        case Redirect(move):
            return f"{describe_move(game.history.previous, move)} instead"
        case TakeShortcut(kind):
            return kind.capitalize()
    return type(action).__name__


def _tallies(seat: Seat[Team]) -> list[str]:
    coop = state(seat.game)
    lapse = format_dt(datetime.fromtimestamp(coop.voted_at + VOTE_SECONDS, UTC), "R")
    back_to = f"undo to move {sum(map(len, seat.game.history.turns[: coop.back_to]))}"
    return [
        f"🗳️ {len(by)} of {seat.context.majority} votes to "
        f"{back_to if motion == Motion.UNDO else motion} · ends {lapse}"
        for motion, by in open_votes(seat, seat.context).items()
    ]


def _vote_buttons(seat: Seat[Team]) -> list[Button]:
    return [
        Control.on(seat.game, Act.SECOND, motion).button(f"Vote: {motion}", ButtonStyle.danger)
        for motion in open_votes(seat, seat.context)
    ]


def _credits(seat: Seat[Team]) -> str:
    credited = seat.context.credits(seat.game)
    if state(seat.game).by_vote:
        backers = [f"{markup.name(one.name)} ({one.moves})" for one in credited if one.moves]
        return f"**Moves backed:** {markup.roll(backers, 2500)}" if backers else ""
    lines = [
        f"- {markup.name(one.name)} · {counted(one.moves, 'move')} · {one.cards_home} home"
        if one.moves
        else f"- {markup.name(one.name)} · every move undone"
        for one in credited[:_MOST_CREDITED]
    ]
    if rest := credited[_MOST_CREDITED:]:
        lines.append(f"- and {len(rest)} more · {counted(sum(one.moves for one in rest), 'move')}")
    if automatic := len(seat.game.history.moves) - len(seat.game.history.turns):
        lines.append(f"-# Autoplay and shortcuts made the other {counted(automatic, 'move')}.")
    return "\n".join(lines)
