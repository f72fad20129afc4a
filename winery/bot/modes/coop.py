"""`/winery coop`, and what a shared board shows when it is played freely or by vote."""

from dataclasses import replace
from datetime import UTC, datetime

from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import choices, markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.game import message
from winery.bot.game.message import Board, Finish, Heading, ModeView, MoreMenu, board_screen
from winery.bot.game.more import give_up_screen
from winery.bot.game.navigation import bring_down_button
from winery.bot.outbox.posts import draws_post
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, ModeName, Status
from winery.engine.analysis.shortcuts import ShortcutKind
from winery.engine.errors import Refusal
from winery.engine.notation.descriptions import describe_move
from winery.engine.rules import WINERY, find_rules
from winery.play.game.actions import Action, GiveUp, Redirect, TakeShortcut, Tap, Undo
from winery.play.game.seats import act, seat_in_play
from winery.play.modes import coop
from winery.play.modes.base import Seat
from winery.play.modes.coop import CoopState, Motion, Team, open_votes
from winery.play.modes.vote import WINDOW, Voters, VoteState, round_closes_at, tally
from winery.words import say, tr, tr_count, tr_in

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
        warning = tr("This casts your vote; most who are playing must agree.")
        return menu if coop.is_in_charge(seat) else replace(menu, give_up_warning=warning)

    def next_game(self, game: Game) -> message.NextGame:
        return message.NextGame(Control.on(game, Act.COOP))

    def finish(self, seat: Seat[Team]) -> Finish:
        usual = super().finish(seat)
        return replace(usual, lines=[*usual.lines, self.credits(seat)])

    def stats_lines(self, stats: list[Status]) -> list[str]:
        won = stats.count(Status.WON)
        record = tr("won {won} of {count}", count=len(stats), won=won)
        return [markup.dotted("**" + tr("Co-op") + "**", record)]

    def who_moves(self, seat: Seat[Team]) -> str:
        """Say who moved last, or who may move first."""
        turns, state = len(seat.game.history.turns), CoopState.of(seat.game)
        if not turns and state.take_turns:
            return tr("Anyone may move, but not twice in a row")
        if not turns:
            return tr("Anyone may move")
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
            more = tr("and {count} more", count=len(rest))
            lines.append(f"- {more} · {markup.moves(sum(one.moves for one in rest))}")
        if automatic := len(seat.game.history.moves) - len(seat.game.history.turns):
            others = tr_count(
                "Autoplay and shortcuts made the other {count} move.",
                "Autoplay and shortcuts made the other {count} moves.",
                automatic,
            )
            lines.append(f"-# {others}")
        return "\n".join(lines)


draws_post(ModeName.COOP)(message.shared_board)
draws_post(ModeName.VOTE)(message.shared_board)


@command("coop", tr("One board that everyone here may play"))
@app_commands.describe(
    game=choices.WHICH_GAME,
    difficulty=choices.HOW_HARD,
    deal=choices.WHICH_DEAL,
    take_turns=tr("No two moves in a row by one person"),
    vote=tr("A tap is a vote, and the leading move is played"),
)
@app_commands.choices(game=choices.GAME_CHOICES, difficulty=choices.DIFFICULTY_CHOICES)
async def start(
    request: Request,
    game: str = WINERY.id,
    difficulty: str | None = None,
    deal: choices.DealNumber | None = None,
    take_turns: bool = False,
    vote: bool = False,
) -> Screen:
    if take_turns and vote:
        # Translators: the last "vote" and "take_turns" are options' names, which stay in English.
        raise Refusal(
            tr("In a game by vote everyone has every turn, so choose vote or take_turns.")
        )
    services, caller, rules = request.services, request.caller, find_rules(game)
    state = (VoteState if vote else CoopState)(caller.channel_id or 0, take_turns)
    level = choices.read_difficulty(difficulty)
    return board_screen(await coop.start_shared_game(services, caller, rules, state, deal, level))


@control(Act.COOP, enrols=True)
async def play_again(request: Request) -> Screen:
    seat = await coop.another_shared_game(request.services, request.caller, request.game_id)
    return board_screen(seat)


@control(Act.SECOND)
async def second(request: Request) -> Screen:
    """Second a motion. Its button takes the place of a shortcut, so giving up asks first."""
    services, caller = request.services, request.caller
    game_id, seen = request.game_id, request.control.revision
    seat = await seat_in_play(services, caller, game_id, seen)
    if request.chosen not in set(Motion):
        raise UnknownControl
    action = coop.action_for(seat, Motion(request.chosen))
    if isinstance(action, GiveUp):
        return give_up_screen(seat)
    return board_screen(await act(services, caller, action, game_id, seen), Where.HERE)


def _contribution(member: Entrant) -> str:
    if not member.moves:
        return tr("every move undone")
    return markup.dotted(markup.moves(member.moves), markup.cards_home(member.cards_home))


def _motions(seat: Seat[Team]) -> list[str]:
    state = CoopState.of(seat.game)
    lapse = format_dt(datetime.fromtimestamp(state.voted_at + coop.VOTE_SECONDS, UTC), "R")
    return [
        "🗳️ " + markup.dotted(_support(seat, motion, len(by)), tr("ends {when}", when=lapse))
        for motion, by in open_votes(seat).items()
    ]


def _support(seat: Seat[Team], motion: str, votes: int) -> str:
    needed = coop.majority(seat, open_votes(seat))
    if motion == Motion.RESTART:
        return tr("{votes} of {count} votes to restart", count=needed, votes=votes)
    if motion == Motion.GIVE_UP:
        return tr("{votes} of {count} votes to give up", count=needed, votes=votes)
    turns_left = seat.game.history.turns[: CoopState.of(seat.game).back_to]
    return tr(
        "{votes} of {count} votes to undo to move {move}",
        count=needed,
        votes=votes,
        move=sum(map(len, turns_left)),
    )


def _motion_buttons(seat: Seat[Team]) -> list[Button]:
    return [
        Control.on(seat.game, Act.SECOND, motion).button(_VOTE_LABELS[motion], ButtonStyle.danger)
        for motion in open_votes(seat)
    ]


_CHOICES_SHOWN = 2
_SHORTCUT_NAMES = {
    ShortcutKind.FINISH: tr_in("board button", "Finish"),
    ShortcutKind.HOME: tr_in("shortcut", "Home"),
    ShortcutKind.RUN: tr_in("shortcut", "Run"),
}


class VoteView(CoopView):
    def post_revision(self, seat: Seat[Team]) -> int:
        assert isinstance(seat.context, Voters)
        return seat.context.post_revision

    def who_moves(self, seat: Seat[Team]) -> str:
        """Show the tally, always in two short lines, so that the keypad stays still."""
        if not (ranking := tally(seat)):
            how = tr_count(
                "The leader is played after {count} second.",
                "The leader is played after {count} seconds.",
                WINDOW.seconds,
            )
            return "🗳️ " + tr("Tap to vote for the next move.") + f"\n-# {how}"
        shown = [
            f"{markup.cards(_describe(seat.game, action))} {len(by)}"
            for action, by in ranking[:_CHOICES_SHOWN]
        ]
        votes = tr_count("{count} vote", "{count} votes", sum(len(by) for _, by in ranking))
        # Translators: {when} is a time from now, such as "in 5 minutes".
        closes = tr("closes {when}", when=format_dt(round_closes_at(seat) or seat.now, "R"))
        return f"🗳️ {markup.dotted(*shown)}\n-# {votes} · {closes}"

    def credits(self, seat: Seat[Team]) -> str:
        credited = seat.context.credits(seat.game)
        backers = [f"{markup.name(one.name)} ({one.moves})" for one in credited if one.moves]
        if not backers:
            return ""
        # Translators: each name is followed by how many of the moves played they voted for.
        return tr("**Moves backed:** {names}", names=markup.names_that_fit(backers, 2500))


def _describe(game: Game, action: Action) -> str:
    match action:
        case Tap(move):
            return describe_move(game.position, move)
        case Redirect(move):
            return tr("{move} instead", move=describe_move(game.history.previous, move))
        case TakeShortcut(kind):
            return say(_SHORTCUT_NAMES[kind])
        case Undo():
            return tr_in("board button", "Undo")
    return tr_in("board button", "Redo")
