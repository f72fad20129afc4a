"""What is special about a ranked daily."""

from dataclasses import dataclass, replace
from datetime import datetime

from winery.data.dailies import load_result, player_results
from winery.data.database import Connection
from winery.data.games import Game, count_finished
from winery.data.standings import GLOBAL
from winery.engine.errors import Refusal
from winery.play.daily.days import DAY, day_of, is_live, start_of, streaks
from winery.play.daily.scoring import points
from winery.play.daily.standings import Period, read_page, record
from winery.play.policy import Help, Policy, Seat


@dataclass(frozen=True)
class DailyFinish:
    counted: bool
    """False for a game that ended after its day had closed."""
    points: int
    cards_home: int
    """The most there were, which is what ranks."""
    rank: int | None
    players: int
    streak: int
    next_deal: datetime
    first: bool
    """Whether it is the first daily that the player has finished."""


class DailyPolicy(Policy):
    def hint_needs_consent(self, seat: Seat) -> bool:
        return is_live(seat.game.day, seat.now) and not seat.game.assisted

    def check_help(self, seat: Seat, kind: Help) -> None:
        if kind is Help.REVIEW and is_live(seat.game.day, seat.now) and not seat.game.is_over:
            raise Refusal("A daily's review opens once your result is final: win it, or give up.")

    def seconds_after(self, seat: Seat) -> float:
        """Time breaks ties, so a ranked game's clock never stops."""
        return seat.seconds_since_start

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        day, home = after.day, after.position.cards_home
        if not is_live(day, seat.now) or home <= seat.game.position.cards_home:
            return
        assert day
        assert after.rating
        result = await load_result(connection, after.owner_id, after.rules.id, day)
        if result is None or home <= result.cards_home:
            return
        result = replace(
            result,
            won=after.position.is_won,
            assisted=after.assisted,
            cards_home=home,
            moves=len(after.history.moves),
            undos=after.undos,
            seconds=round(after.seconds),
        )
        await record(connection, replace(result, points=points(result, after.rating.par or 0)))

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        game, today = seat.game, day_of(seat.now)
        if not (game.is_over and game.day):
            return seat
        results = await player_results(connection, game.owner_id)
        server = seat.caller.server_id or GLOBAL
        page = await read_page(
            connection, game.rules, Period.TODAY, game.day, server, game.owner_id
        )
        finish = DailyFinish(
            counted=is_live(game.day, game.touched_at),
            points=sum(result.points for result in results if result.game_id == game.id),
            cards_home=sum(result.cards_home for result in results if result.game_id == game.id),
            rank=page.own.rank if page.own else None,
            players=page.players,
            streak=streaks({result.day for result in results if result.won}, today)[0],
            next_deal=start_of(today + DAY),
            first=await count_finished(connection, game.owner_id, game.mode) == 1,
        )
        return replace(seat, context=finish)
