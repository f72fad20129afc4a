"""The check that keeps solutions, verdicts and hints from helping anyone in a contest.

Each mode lists its own contests, and `Contest.holds` recognises their cards even with the piles
rearranged or the suits exchanged. Help that is given is remembered, so that a challenge taken later
on those cards is assisted.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from winery.data.game.advice import imports_helped_with, note_help
from winery.data.game.games import Game, load_game, mark_assisted
from winery.data.players.settings import lock_player
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import same_piles
from winery.engine.analysis.finishing import finishing_moves
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.position import Position
from winery.play.game.actions import Ability
from winery.play.modes import all_modes, allowed, traits_of
from winery.play.modes.base import ASSISTED_WARNING, Contest, Seat
from winery.play.posts import redraw
from winery.play.runtime.services import Caller, Services
from winery.words import sentences, tr

_IMPORTS_COMPARED = 50
"""How many of a player's latest imported games with help are compared with a ranked win."""
_NO_HELP = {
    Ability.HINT: tr("There is no hint here for now."),
    Ability.ANSWER: tr("There is no answer here for now."),
    Ability.REVIEW: tr("There is no review here for now."),
    Ability.REPLAY: tr("There is no replay here for now."),
    Ability.COPY: tr("They cannot be copied here for now."),
}


class NeedsConsent(Refusal):
    def __init__(self, seat: Seat, kind: Ability, cost: str = ASSISTED_WARNING) -> None:
        super().__init__(allowed(seat).hint_warning or cost)
        self.seat, self.kind = seat, kind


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
    game, rights = seat.game, allowed(seat)
    rights.require(kind)
    if kind in (Ability.COPY, Ability.REPLAY) and _shows_nothing_new(seat.caller, game):
        yield
        return
    async with services.database.read() as connection:
        await _check(services, connection, seat, kind)
    is_advice = kind in (Ability.HINT, Ability.ANSWER, Ability.REVIEW)
    if is_advice and rights.hint_warning and not consent:
        raise NeedsConsent(seat, kind)
    yield
    if again:
        return
    async with services.database.write() as connection:
        await require_not_erased(connection, seat)
        if reviewed := kind is Ability.REVIEW:  # For a hint, `ShowHint` marks the game.
            await mark_assisted(connection, game.id)
        await lock_player(connection, seat.caller.id)
        await _check(services, connection, seat, kind)
        await note_help(connection, seat.caller.id, game.id, services.now())
        if reviewed and traits_of(game).shared and not (game.assisted or game.is_over):
            await redraw(connection, [game.id], services.now())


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
        found += await mode.contests(services, connection, caller, cards)
    return found


async def contest_with(services: Services, caller: Caller, cards: Position) -> Contest | None:
    async with services.database.read() as connection:
        found = await contests(services, connection, caller, cards)
    return next((one for one in found if one.holds(cards)), None)


async def had_help_with_ending(services: Services, won: Game) -> bool:
    """Whether a win passes through a board that its player imported, and had help with.

    An endgame cannot be told from its deal alone, so this can be known only once it is reached.
    """
    async with services.database.read() as connection:
        helped = await imports_helped_with(connection, won.owner_id, _IMPORTS_COMPARED)
    return bool(helped) and await asyncio.to_thread(_share_a_position, won.history, helped)


def _share_a_position(win: History, others: list[History]) -> bool:
    """Leave out positions that Finish would win, as unrelated games end alike."""
    theirs = [position for other in others for position in other.positions()]
    return any(
        same_piles(position, one) and not finishing_moves(position)
        for position in win.positions()[:-1]
        for one in theirs
        if one.cards_home == position.cards_home
    )


def _shows_nothing_new(caller: Caller, game: Game) -> bool:
    """Whether the game has only the caller's own moves, and cards that were all dealt face up."""
    return game.owner_id == caller.id and game.rules.is_open and not traits_of(game).shared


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
