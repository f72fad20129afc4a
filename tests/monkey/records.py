"""What the database holds, read from outside the bot."""

from contextlib import suppress
from datetime import timedelta

from winery.data import tables
from winery.data.game.games import load_game
from winery.engine.errors import Refusal
from winery.engine.moves import HOME, MOVES
from winery.play.modes import traits_of
from winery.play.modes.challenge import ChallengeEntry
from winery.play.modes.daily.attempts import DailyAttempt
from winery.play.modes.race.starting import RaceEntry

SHORTEST_RACE = timedelta(minutes=10)


def layout(position):
    """The cards as they lie, whatever the order of the piles or the name of the game."""
    return frozenset(filter(None, (*position.piles, *position.cells)))


class Records:
    def __init__(self, room):
        self.room, self.rows, self.games = room, {}, {}
        self.disguises = {}
        """From the layout of each board that the monkey made up to the deal that it came from."""

    async def refresh(self):
        """Gives the games that have changed."""
        before = set(map(repr, self.rows.get("games", ())))
        async with self.room.services.database.read() as connection:
            for name in (
                "players",
                "games",
                "results",
                "standings",
                "races",
                "challenges",
                "entrants",
                "voided",
                "exclusions",
            ):
                table = getattr(tables, name)
                query = table.select().order_by(*table.primary_key)
                self.rows[name] = (await connection.execute(query)).all()
            ids = [row.id for row in self.rows["games"] if repr(row) not in before]
            changed = [await load_game(connection, game_id) for game_id in ids]
        known = self.games | {game.id: game for game in changed}
        self.games = {row.id: known[row.id] for row in self.rows["games"]}
        return changed

    def row(self, table, row_id):
        return next((row for row in self.rows[table] if row.id == row_id), None)

    def cards(self, game):
        """Equal for all games that come from one deal."""
        start = layout(game.history.start)
        return self.disguises.get(start, start)

    def is_private(self, game):
        owner = self.row("players", game.owner_id)
        return bool(owner and owner.private) if game.private is None else game.private

    def players_of(self, game):
        crew = [row.player_id for row in self.rows["entrants"] if row.event_id == game.id]
        return {game.owner_id, *(crew if traits_of(game).shared else ())}

    def is_contest(self, game):
        """Whether it is an unassisted entry, still being played, in a contest that is still on.

        A daily's win is still being played for as long as it can be improved.
        """
        now = self.room.clock()
        if game.assisted:
            return False
        if game.mode == "daily":
            attempt = DailyAttempt.of(game)
            is_banked = any(r.game_id == game.id and r.improvable for r in self.rows["results"])
            return now < attempt.closes_at and (is_banked or not (game.is_over or attempt.to_beat))
        if game.is_over:
            return False
        if game.mode == "race":
            race = self.row("races", RaceEntry.of(game).race_id)
            counting_down = race.wakes_at == race.starts_at  # Its next waking is not its end.
            return race.stage == "running" and now < race.wakes_at + counting_down * SHORTEST_RACE
        if game.mode == "challenge":
            challenge = self.row("challenges", ChallengeEntry.of(game).challenge_id)
            return bool(challenge.closes_at) or not challenge.is_duel
        return False

    def contests(self, player_id):
        return [g for g in self.games.values() if g.owner_id == player_id and self.is_contest(g)]

    def way_to_win(self, game):
        """The rest of a line that the solver has stored, or none if the game has left it."""
        for known in filter(None, (game.plan, game.rating)):
            line = [MOVES[code] for code in known.line.split()]
            for start in range(len(line)):
                position, rest = game.position, []
                with suppress(Refusal):
                    for move in line[start:]:
                        if not (move.to == HOME and position.is_home(move.card)):
                            position = position.play(move)
                            rest.append(move)
                    if position.is_won:
                        return rest
        return []
