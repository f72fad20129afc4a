"""The check that keeps solutions, verdicts and hints from helping anyone in a contest.

Each mode lists its own contests, and `Contest.holds` recognises their cards even with the piles
reordered or the suits exchanged. Help that is given is remembered, so that a challenge taken later
on those cards is assisted.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from winery.data.game.advice import note_help
from winery.data.game.games import Game, load_game, mark_assisted
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.play.game.actions import Ability
from winery.play.modes import all_modes, allowed, traits_of
from winery.play.modes.base import ASSISTED_WARNING, Contest, Seat
from winery.play.posts import redraw
from winery.play.runtime.services import Caller, Services
from winery.words import sentences, tr

_NO_HELP = {
    Ability.HINT: tr("There is no hint here for now."),
    Ability.ANSWER: tr("There is no answer here for now."),
    Ability.REVIEW: tr("There is no review here for now."),
    Ability.REPLAY: tr("There is no replay here for now."),
    Ability.COPY: tr("They cannot be copied here for now."),
}


class NeedsConsent(Refusal):
    def __init__(self, seat: Seat) -> None:
        super().__init__(allowed(seat).hint_warning or ASSISTED_WARNING)
        self.seat = seat


class NotFinal(Refusal):
    """The player asked for help with cards at which they may still improve on a win."""

    def __init__(self, entry: Game, seat: Seat, kind: Ability) -> None:
        super().__init__(
            tr("Seeing that makes your result final, so you can no longer improve on it.")
        )
        self.entry, self.seat, self.kind = entry, seat, kind


class InContest(Refusal):
    def __init__(self, contest: Contest, refused: str) -> None:
        """`refused` is a sentence that says what cannot be done."""
        super().__init__(sentences(contest.notice, refused, contest.wait))
        self.contest = contest


@asynccontextmanager
async def gate(
    services: Services, seat: Seat, kind: Ability, *, consent: bool = False, again: bool = False
) -> AsyncIterator[None]:
    """Wrap any code that works out a hint, a verdict, a solution or other people's moves.

    On entry it raises `Refusal` if the help is not allowed. If the block succeeds it checks again,
    since the player may have entered a contest meanwhile, and then records the help.
    `again` is for showing stored help that is already recorded, which needs only the first check.
    """
    rights = allowed(seat)
    rights.require(kind)
    if kind in (Ability.COPY, Ability.REPLAY) and _played_alone_by(seat.caller, seat.game):
        yield
        return
    async with services.database.read() as connection:
        await _check(services, connection, seat, kind)
    if (
        kind in (Ability.HINT, Ability.ANSWER, Ability.REVIEW)
        and rights.hint_warning
        and not consent
    ):
        raise NeedsConsent(seat)
    yield
    if again:
        return
    async with services.database.write() as connection:
        await require_not_erased(connection, seat)
        if reviewed := kind is Ability.REVIEW:  # For a hint, `ShowHint` marks the game.
            await mark_assisted(connection, seat.game.id)
        await lock_player(connection, seat.caller.id)
        await _check(services, connection, seat, kind)
        await note_help(connection, seat.caller.id, seat.game.id, services.now())
        if (
            reviewed
            and traits_of(seat.game).shared
            and not (seat.game.assisted or seat.game.is_over)
        ):
            await redraw(connection, [seat.game.id], services.now())


async def require_not_erased(connection: Connection, seat: Seat) -> None:
    """Refuse to store anything about a player who has erased their data during a search."""
    if not await load_game(connection, seat.game.id):
        raise Refusal(tr("That game is no longer stored."))


async def contests(
    services: Services, connection: Connection, caller: Caller, cards: Position | None = None
) -> list[Contest]:
    """Return the caller's contests, and any others that may hold these cards."""
    found = []
    for mode in all_modes():
        found += await mode.contests(services, connection, caller)
        found += await mode.contests_like(services, connection, caller, cards) if cards else []
    return found


async def contest_with(services: Services, caller: Caller, cards: Position) -> Contest | None:
    async with services.database.read() as connection:
        found = await contests(services, connection, caller, cards)
    return next((one for one in found if one.holds(cards)), None)


def _played_alone_by(caller: Caller, game: Game) -> bool:
    return game.owner_id == caller.id and not traits_of(game).shared


async def _check(services: Services, connection: Connection, seat: Seat, kind: Ability) -> None:
    """Refuse if the game has a contest's cards. An entry is exempt, as its own mode decides.

    A winner must first make their result final, except for a hint when it is assisted already.
    """
    cards = seat.game.history.start
    for contest in await contests(services, connection, seat.caller, cards):
        entry = contest.entry
        exempt = contest.is_entry(seat.game.id) or (contest.settled and seat.private)
        if not exempt and contest.holds(cards):
            raise InContest(contest, _NO_HELP[kind])
        is_free = kind is Ability.HINT and entry and entry.assisted
        if entry and contest.tries and not is_free and contest.holds(cards):
            raise NotFinal(entry, seat, kind)
