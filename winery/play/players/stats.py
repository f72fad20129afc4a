"""A player's record."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from winery.data.groups.entrants import Entrant, coop_outcomes, finished_races
from winery.data.playing.dailies import Result, player_results
from winery.data.playing.games import Status, game_outlines
from winery.data.playing.players import load_player
from winery.data.playing.puzzles import days_solved
from winery.data.server.servers import member_name
from winery.engine.errors import Refusal
from winery.play.calendar.zones import today_for
from winery.play.players.honours import Badge, badges
from winery.play.players.streaks import days_kept, streak_of
from winery.play.runtime.club import Caller, Club


@dataclass(frozen=True)
class Stats:
    today: date
    played: Counter[str]
    """By the id of the rules. A game counts once a move is made in it."""
    won: Counter[str]
    over_par: list[int]
    """For each unassisted win that has a par."""
    races: list[Entrant]
    coops: list[Status]
    dailies: list[Result]
    streak: int
    best_streak: int
    imports: tuple[Status, ...] = ()
    """Counted apart, since a pasted board may be one move from a win."""
    best_run: int = 0
    """Of puzzles."""
    has_saved_day: bool = False
    badges: tuple[Badge, ...] = ()
    sprints: tuple[Entrant, ...] = ()


async def read_stats(club: Club, caller: Caller, player_id: int) -> Stats:
    """Someone else's can be read only in a server where they have played."""
    async with club.database.read() as connection:
        here = caller.server_id and await member_name(connection, player_id, caller.server_id)
        if player_id != caller.id and not here:
            raise Refusal("They have not played here, so there are no stats to show.")
        outlines = await game_outlines(connection, player_id)
        dailies = await player_results(connection, player_id)
        today = await today_for(connection, player_id, club.now())
        puzzle_days = await days_solved(connection, player_id)
        best_run = (await load_player(connection, player_id)).best_run
        races = await finished_races(connection, player_id)
        sprints = await finished_races(connection, player_id, sprints=True)
        coops = await coop_outcomes(connection, player_id)
    streak = streak_of(days_kept(dailies, puzzle_days), today)
    games = [game for game in outlines if not game.imported]
    wins = [game for game in games if game.status is Status.WON]
    return Stats(
        today,
        Counter(game.rules for game in games),
        Counter(game.rules for game in wins),
        [game.moves - game.par for game in wins if game.par and not game.assisted],
        races,
        coops,
        dailies,
        streak.current,
        streak.best,
        has_saved_day=streak.has_saved_day,
        badges=tuple(badges(dailies, puzzle_days).values()),
        best_run=best_run,
        sprints=tuple(sprints),
        imports=tuple(game.status for game in outlines if game.imported),
    )
