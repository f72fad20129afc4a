"""`/winery coop`, and what a shared board says that a solo one does not."""

from dataclasses import replace
from datetime import UTC, datetime

from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from winery.bot.board.message import board_screen, shared_board
from winery.bot.board.more import give_up_screen
from winery.bot.board.navigation import bring_down_button
from winery.bot.board.view import Board, Finish, Heading, ModeView, MoreMenu, NextGame
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.options import (
    DIFFICULTY_CHOICES,
    GAME_CHOICES,
    HOW_HARD,
    WHICH_DEAL,
    WHICH_GAME,
    DealNumber,
)
from winery.bot.display.screen import Screen, Where
from winery.bot.sending.post_edits import draws_post
from winery.data.groups.entrants import Entrant
from winery.data.playing.games import Game, ModeName, Status
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, find_rules
from winery.play.game.actions import GiveUp
from winery.play.game.changes import act, seat_in_play
from winery.play.modes.base import Seat
from winery.play.modes.coop.mode import another_shared_game, start_shared_game
from winery.play.modes.coop.motions import VOTE_SECONDS, Motion, action_for, open_votes
from winery.play.modes.coop.team import CoopState, Team, is_in_charge
from winery.play.modes.vote.ballots import VoteState
from winery.words import tr, tr_count

_MOST_CREDITED = 20
_VOTE_LABELS: dict[str, str] = {
    Motion.RESTART: tr("Vote: restart"),
    Motion.GIVE_UP: tr("Vote: give up"),
    Motion.UNDO: tr("Vote: undo further"),
}


class CoopView(ModeView[Team]):
    def title(self, game: Game) -> str:
        return tr("{game} co-op", game=game.rules.name)

    def heading(self, seat: Seat[Team]) -> Heading:
        number = seat.game.number
        return replace(super().heading(seat), byline=f"#{number}" if number else "")

    def board(self, seat: Seat[Team], note: str) -> Board:
        # With a motion open, the action that `note` describes has only been voted for.
        usual = super().board(seat, "" if open_votes(seat) else note)
        lines = [*_motions(seat), self.who_moves(seat)]
        return replace(usual, lines=lines, last_row=_motion_buttons(seat) + usual.last_row)

    def more(self, seat: Seat[Team]) -> MoreMenu:
        if seat.game.is_over:
            return super().more(seat)
        menu = replace(super().more(seat), rows=rows(bring_down_button(seat.game)))
        warning = tr("This casts your vote; most who have moved must agree.")
        return menu if is_in_charge(seat) else replace(menu, give_up_warning=warning)

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control.on(game, Act.COOP))

    def finish(self, seat: Seat[Team]) -> Finish:
        usual = super().finish(seat)
        return replace(usual, lines=[*usual.lines, self.credits(seat)])

    def stats_lines(self, stats: list[Status]) -> list[str]:
        won = stats.count(Status.WON)
        record = tr_count("won {won} of {count}", "won {won} of {count}", len(stats), won=won)
        return [markup.dotted("**" + tr("Co-op") + "**", record)]

    def who_moves(self, seat: Seat[Team]) -> str:
        """Who moved last, or who may move first."""
        turns, state = len(seat.game.history.turns), CoopState.of(seat.game)
        if not turns:
            return (
                tr("Anyone may move, but not twice in a row")
                if state.take_turns
                else tr("Anyone may move")
            )
        mover = seat.context.members.get(state.movers[turns - 1])
        if mover is None:
            return tr("Last move by **someone**")
        return tr("Last move by **{name}**", name=markup.name(mover.name))

    def credits(self, seat: Seat[Team]) -> str:
        credited = seat.context.credits(seat.game)
        lines = [
            f"- {markup.name(one.name)} · {_contribution(one)}" for one in credited[:_MOST_CREDITED]
        ]
        if rest := credited[_MOST_CREDITED:]:
            more = tr_count("and {count} more", "and {count} more", len(rest))
            lines.append(f"- {more} · {markup.moves(sum(one.moves for one in rest))}")
        if automatic := len(seat.game.history.moves) - len(seat.game.history.turns):
            others = tr_count(
                "Autoplay and shortcuts made the other {count} move.",
                "Autoplay and shortcuts made the other {count} moves.",
                automatic,
            )
            lines.append(f"-# {others}")
        return "\n".join(lines)


VIEW = CoopView()
draws_post(ModeName.COOP)(shared_board)


@command("coop", tr("One board that everyone here may play"))
@app_commands.describe(
    game=WHICH_GAME,
    difficulty=HOW_HARD,
    deal=WHICH_DEAL,
    take_turns=tr("No two moves in a row by one person"),
    vote=tr("A tap is a vote, and the leading move is played"),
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
    if take_turns and vote:
        # Translators: the last "vote" and "take_turns" are options' names, which stay in English.
        raise Refusal(
            tr("In a game by vote everyone has every turn, so choose vote or take_turns.")
        )
    club, caller, rules = request.club, request.caller, find_rules(game)
    state = (VoteState if vote else CoopState)(caller.channel_id or 0, take_turns)
    return board_screen(await start_shared_game(club, caller, rules, state, deal, difficulty))


@control(Act.COOP, enrols=True)
async def play_again(request: Request) -> Screen:
    return board_screen(await another_shared_game(request.club, request.caller, request.game_id))


@control(Act.SECOND)
async def second(request: Request) -> Screen:
    """For the starter or a moderator, seconding is final, so giving up is confirmed first."""
    club, caller = request.club, request.caller
    game_id, seen = request.game_id, request.control.revision
    seat = await seat_in_play(club, caller, game_id, seen)
    if request.chosen not in set(Motion):
        raise UnknownControl
    action = action_for(seat, Motion(request.chosen))
    if isinstance(action, GiveUp) and is_in_charge(seat):
        return give_up_screen(seat)
    return board_screen(await act(club, caller, action, game_id, seen), Where.HERE)


def _contribution(member: Entrant) -> str:
    if not member.moves:
        return tr("every move undone")
    return markup.dotted(markup.moves(member.moves), markup.cards_home(member.cards_home))


def _motions(seat: Seat[Team]) -> list[str]:
    state = CoopState.of(seat.game)
    lapse = format_dt(datetime.fromtimestamp(state.voted_at + VOTE_SECONDS, UTC), "R")
    return [
        "🗳️ " + markup.dotted(_support(seat, motion, len(by)), tr("ends {when}", when=lapse))
        for motion, by in open_votes(seat).items()
    ]


def _support(seat: Seat[Team], motion: str, votes: int) -> str:
    needed = seat.context.majority
    if motion == Motion.RESTART:
        return tr_count(
            "{votes} of {count} votes to restart",
            "{votes} of {count} votes to restart",
            needed,
            votes=votes,
        )
    if motion == Motion.GIVE_UP:
        return tr_count(
            "{votes} of {count} votes to give up",
            "{votes} of {count} votes to give up",
            needed,
            votes=votes,
        )
    turns_left = seat.game.history.turns[: CoopState.of(seat.game).back_to]
    return tr_count(
        "{votes} of {count} votes to undo to move {move}",
        "{votes} of {count} votes to undo to move {move}",
        needed,
        votes=votes,
        move=sum(map(len, turns_left)),
    )


def _motion_buttons(seat: Seat[Team]) -> list[Button]:
    return [
        Control.on(seat.game, Act.SECOND, motion).button(_VOTE_LABELS[motion], ButtonStyle.danger)
        for motion in open_votes(seat)
    ]
