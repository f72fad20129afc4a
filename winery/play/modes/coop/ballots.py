"""Co-op by vote: a tap is a ballot, and the leading move is played when its round closes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from winery.data.groups.ballots import Ballot, games_to_count, mark_counted, save_ballot
from winery.data.groups.entrants import Entrant, save_entrant
from winery.data.playing.games import Game
from winery.data.sending.posts import mark_due, raise_revision
from winery.engine.analysis.shortcuts import Kind
from winery.engine.errors import Refusal
from winery.engine.moves import MOVES
from winery.play.game.actions import Action, Follow, Line, Redirect, Redo, TakeShortcut, Tap, Undo
from winery.play.game.changes import Stale, act
from winery.play.game.seats import observed, touch, watch
from winery.play.modes.base import Seat
from winery.play.modes.coop.team import Team, state
from winery.play.players.people import enrol
from winery.play.runtime.club import Caller, Club
from winery.play.sending.posts import PACE

WINDOW = timedelta(seconds=10)
"""From a round's first ballot."""
TALLIES = (timedelta(seconds=2), timedelta(seconds=6))
"""When in the window the tally is redrawn, however many vote."""
PLAYING_FOR = timedelta(minutes=1)
"""How long after voting someone is still waited for."""
VOTED_ON = Tap | Follow | Line | Redirect | TakeShortcut | Undo | Redo


@dataclass(frozen=True)
class Elected(Action):
    """What a round chose, with the arrivals of those who voted for it."""

    is_the_callers_own = False
    action: Action
    backers: list[int]

    def __call__(self, game: Game, autoplay: bool) -> Game:
        return self.action(game, autoplay)


def tally(seat: Seat[Team]) -> list[tuple[Action, list[Ballot]]]:
    """This round's choices, the leader first. Of two that tie, the earlier leads."""
    by_choice: dict[str, list[Ballot]] = {}
    for ballot in seat.context.ballots:
        if ballot.round == state(seat.game).round and ballot.closes_at:
            by_choice.setdefault(ballot.choice, []).append(ballot)
    ordered = sorted(by_choice.items(), key=lambda choice: -len(choice[1]))
    return [(_read(choice), ballots) for choice, ballots in ordered]


async def cast(club: Club, seat: Seat[Team], action: Action) -> Seat[Team]:
    """It replaces the caller's earlier ballot. If all who are playing now agree, it is played."""
    game, caller, choice = seat.game, seat.caller, _write(seat, action)
    async with club.database.write() as connection:
        await raise_revision(connection, [game.id], _next_tally(seat))
        team = (await observed(connection, seat)).context
        if team.arrival_of(caller.id) is None:
            await save_entrant(
                connection, Entrant(game.id, caller.id, caller.name, team.post.revision)
            )
            await enrol(connection, caller, seat.now)
        earlier = (ballots[0].closes_at for _, ballots in tally(replace(seat, context=team)))
        closes_at = next(earlier, seat.now + WINDOW)
        await save_ballot(
            connection, Ballot(game.id, caller.id, state(game).round, choice, seat.now, closes_at)
        )
        await touch(connection, seat)
        seat = await observed(connection, seat)
    awake = state(game).round and seat.now - game.touched_at < PLAYING_FOR
    if awake and len(tally(seat)[0][1]) == len(seat.context.ballots):
        with suppress(Stale):
            return await _play_the_leader(club, seat, caller)
    return replace(seat, held=True)


async def count_closed_rounds(club: Club) -> None:
    async with club.database.read() as connection:
        due = await games_to_count(connection, club.now())
    for game_id in due:
        seat = await watch(club, game_id)
        counted, choices = state(seat.game).round, tally(seat)
        if choices and (choices[0][1][0].closes_at or seat.now) <= seat.now:
            first = seat.context.members[seat.context.arrival_of(choices[0][1][0].player_id)]
            try:
                await _play_the_leader(
                    club,
                    seat,
                    Caller(first.player_id, first.name, channel_id=state(seat.game).channel_id),
                )
            except Stale:
                continue
            except Refusal:  # The game is over, or as long as a game can be.
                pass
            counted += 1
        async with club.database.write() as connection:
            await mark_counted(connection, game_id, counted)
            if counted > state(seat.game).round:  # Until it is redrawn, every tap is too late.
                await mark_due(connection, [game_id], club.now())


async def _play_the_leader(club: Club, seat: Seat[Team], caller: Caller) -> Seat[Team]:
    action, ballots = tally(seat)[0]
    backers = [
        n for ballot in ballots if (n := seat.context.arrival_of(ballot.player_id)) is not None
    ]
    return await act(club, caller, Elected(action, backers), seat.game.id, seat.game.revision)


def _next_tally(seat: Seat[Team]) -> datetime:
    closes_at = next((ballots[0].closes_at for _, ballots in tally(seat)), None)
    opened = closes_at - WINDOW if closes_at else seat.now
    times = (opened + after for after in (*TALLIES, WINDOW))
    return next((time for time in times if time > seat.now), seat.now + PACE)


def _write(seat: Seat[Team], action: Action) -> str:
    """The same for every way of asking for one move. Raises `Refusal` if it cannot be played."""
    before, after = seat.game.history, action(seat.game, seat.player.autoplay).history
    match action:
        case Undo():
            return "undo"
        case Redo():
            return "redo"
        case Redirect(move):
            return f"instead {move.code}"
        case TakeShortcut(kind):
            return f"shortcut {kind}"
    if len(after.turns) != len(before.turns) + 1 or after.ends_in_shortcut:
        raise Refusal("This game is played by vote, so give one move at a time.")
    return f"tap {after.turns[-1][0].code}"


def _read(choice: str) -> Action:
    match choice.split():
        case ["tap", code]:
            return Tap(MOVES[code])
        case ["instead", code]:
            return Redirect(MOVES[code])
        case ["shortcut", kind]:
            return TakeShortcut(Kind(kind))
    return Undo() if choice == "undo" else Redo()
