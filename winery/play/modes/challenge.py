"""A won game posted for others to beat, and the duel, which is a challenge for two.

This has how both are played and how a duel ends. `duel.py` starts one.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from winery.data.game import entrants
from winery.data.game.advice import cards_helped_with
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.modes import challenge as stored
from winery.data.modes.challenge import StoredChallenge
from winery.data.players.settings import lock_player
from winery.data.posts import insert_post
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import deal_key, same_cards
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.play.game.actions import Ability
from winery.play.game.creating import create_entry
from winery.play.game.fair_play import InContest, contest_with, had_help_with_ending
from winery.play.game.once import only_once
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes import allowed, modes_with, traits_of
from winery.play.modes.base import ASSISTED_WARNING, REUSE, Allowed, Contest, Mode, Seat
from winery.play.modes.state import GameState
from winery.play.outbox import Send, enqueue
from winery.play.players.fingerprints import add_fingerprint, has_fingerprint
from winery.play.posts import changed
from winery.play.ranks import ranked
from winery.play.runtime.services import Caller, Services
from winery.words import tr

QUIET_DAYS = 3
"""How long after a duel that came to nothing its starter may not ask that player again."""
DUEL_CLOSED = tr("This duel has closed.")
_SECRET = tr("A duel's cards stay secret until it is over.")


@dataclass(frozen=True)
class ChallengeEntry(GameState):
    mode = ModeName.CHALLENGE
    challenge_id: int
    is_duel: bool = False


@dataclass(frozen=True)
class PostDuelResult(Send):
    kind = "post duel result"
    duel_id: int


@dataclass(frozen=True, kw_only=True)
class Challenge(StoredChallenge):
    entrants: list[Entrant]

    @property
    def poster(self) -> Entrant | None:
        """The entrant who posted it, or None if they have erased their data."""
        return next((one for one in self.entrants if one.arrival == 0), None)

    @property
    def standings(self) -> list[tuple[int, Entrant]]:
        """The wins, unassisted first and then by moves, with ranks that ties share."""
        wins = (one for one in self.entrants if one.status == Status.WON)
        return ranked(wins, lambda one: (one.assisted, one.moves))

    @property
    def is_decided(self) -> bool:
        """Whether it is a duel that has a result, which neither player has erased."""
        return sum(one.rank is not None for one in self.entrants) == 2

    @property
    def is_taken_up(self) -> bool:
        """Whether the player who was asked to this duel has opened its cards."""
        return any(one.arrival and one.game_id for one in self.entrants)

    def entrant(self, player_id: int) -> Entrant | None:
        return next((one for one in self.entrants if one.player_id == player_id), None)

    def duellist(self, player_id: int) -> Entrant:
        if entrant := self.entrant(player_id):
            return entrant
        raise Refusal(tr("That duel is between two others. /winery duel starts your own."))


async def read_challenge(connection: Connection, challenge_id: int) -> Challenge:
    found = await stored.load_challenge(connection, challenge_id)
    if found is None:
        raise Refusal(tr("That challenge is no longer stored."))
    entered = await entrants.load_entrants(connection, challenge_id)
    if found.solution_shown:
        entered = [replace(one, assisted=True) for one in entered]
    return Challenge(**vars(found), entrants=entered)


async def lock_challenge(connection: Connection, challenge_id: int) -> Challenge:
    """Return the challenge at a new revision, locked until the transaction ends."""
    await stored.raise_revision(connection, challenge_id)
    return await read_challenge(connection, challenge_id)


class ChallengeMode(Mode[Challenge]):
    async def observe(self, connection: Connection, seat: Seat) -> Seat[Challenge]:
        challenge_id = ChallengeEntry.of(seat.game).challenge_id
        return replace(seat, context=await read_challenge(connection, challenge_id))

    def allowed(self, seat: Seat[Challenge]) -> Allowed:
        usual, challenge = super().allowed(seat), seat.context
        if challenge.closes_at:
            usual = usual.without(_SECRET, *REUSE)
        if seat.game.is_over or (challenge.is_duel and not challenge.closes_at):
            return usual
        warning = None if seat.game.assisted else ASSISTED_WARNING
        return replace(usual.ranked(seat.game.history), hint_warning=warning).without(
            tr("A challenge's review opens once you have won it or given up."), Ability.REVIEW
        )

    async def record(self, connection: Connection, seat: Seat[Challenge], after: Game) -> Challenge:
        if not (after.is_over and (entrant := seat.context.entrant(after.owner_id))):
            return seat.context
        challenge = await lock_challenge(connection, seat.context.id)
        if not challenge.is_duel or (challenge.closes_at and seat.now < challenge.closes_at):
            await entrants.save_entrant(connection, entrant.with_figures_of(after))
            await changed(connection, challenge.id, challenge.revision, seat.now)
            others = (one for one in challenge.entrants if one.player_id != after.owner_id)
            if challenge.is_duel and all(one.status != Status.PLAYING for one in others):
                await end_duel(connection, challenge.id, seat.now)
        return seat.context

    async def contests(
        self, services: Services, connection: Connection, caller: Caller, cards: Position | None
    ) -> list[Contest]:
        found = []
        for duel_id in await stored.open_duels_of(connection, caller.id):
            duel = await read_challenge(connection, duel_id)
            entrant = duel.entrant(caller.id)
            entry = await load_game(connection, entrant.game_id or 0) if entrant else None
            notice = tr("Those cards are a duel that you have open.")
            enter = partial(take_challenge, services, caller, duel_id)
            wait, settled = tr("Try again when the duel is over."), bool(entry and entry.is_over)
            found.append(Contest(notice, duel.deal.cards, enter, wait, entry, settled, secret=True))
        for game_id, deal in await stored.challenges_entered(connection, caller.id, playing=True):
            game, entry = deal.rules.name, await load_game(connection, game_id or 0)
            notice = tr("Those cards are a {game} challenge that you have open.", game=game)
            enter = partial(take_seat, services, caller, game_id)
            wait = tr("Try again when you have won that challenge or given up.")
            found.append(Contest(notice, deal, enter, wait, entry))
        return found

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        """Keep fingerprints of the cards they know, so that erasing gives no unassisted try."""
        for duel_id in await stored.open_duels_of(connection, player_id):
            await end_duel(connection, duel_id, now, called_off=True)
        entered = await stored.challenges_entered(connection, player_id)
        taken = [cards for game_id, cards in entered if game_id]
        helped = await _cards_helped_with(connection, player_id)
        # A game imported halfway through no longer has its deal's key, so look for that deal.
        if halfway := [cards for cards in helped if cards.cards_home][:20]:
            recent = await stored.latest_challenge_cards(connection)
            helped += [deal for deal in recent if any(same_cards(deal, one) for one in halfway)]
        for cards in (*taken, *helped):
            await add_fingerprint(connection, "helped", player_id, deal_key(cards))


async def end_duel(
    connection: Connection, duel_id: int, now: datetime, *, called_off: bool = False
) -> None:
    """Rank an open duel's players and send its result, or close it in silence if it has none."""
    duel = await lock_challenge(connection, duel_id)
    if not duel.closes_at:
        return
    await stored.close_duel(connection, duel_id)
    await changed(connection, duel_id, duel.revision, now)
    if duel.is_taken_up and not called_off:
        ranks = {one.player_id: rank for rank, one in duel.standings}
        for one in duel.entrants:
            rank = ranks.get(one.player_id, len(ranks) + 1)
            await entrants.save_entrant(connection, replace(one, rank=rank))
        await enqueue(connection, PostDuelResult(duel_id), now)
    else:
        pair, until = [one.player_id for one in duel.entrants], now.date() + timedelta(QUIET_DAYS)
        await add_fingerprint(connection, "unanswered", *pair, day=until)
        for one in duel.entrants:
            if not one.game_id:  # They may never have used the bot, so nothing of theirs is kept.
                await entrants.remove_entrant(connection, one)


async def post_challenge(services: Services, caller: Caller, game_id: int | None) -> Challenge:
    seat = await find_seat(services, caller, game_id)
    game, cards, challenge_id = seat.game, seat.game.history.start, services.new_id()
    allowed(seat).require(Ability.CHALLENGE)
    if contest := await contest_with(services, caller, cards):
        raise InContest(contest, tr("They cannot be posted as a challenge for now."))
    async with services.database.read() as connection:
        by_team = traits_of(game).shared
        if by_team and game.id not in await entrants.shared_games_joined(connection, caller.id):
            raise Refusal(tr("Only someone who played in this game can post it as a challenge."))
        replayed = await stored.cards_of_replayed_races(connection, cards)
        is_shown = not cards.rules.is_open and await stored.were_shown(connection, cards)
        helped = await _has_had_help(connection, caller.id, cards, except_game=game.id)
    may_have_looked_ahead = game.undos and not cards.rules.is_open
    if helped or may_have_looked_ahead or await had_help_with_ending(services, game):
        game = replace(game, assisted=True)
    is_shown = is_shown or any(same_cards(cards, one) for one in replayed)
    challenge = StoredChallenge(challenge_id, game.deal, solution_shown=is_shown, by_team=by_team)
    poster = Entrant(challenge_id, caller.id, caller.name, arrival=0)
    async with services.database.write() as connection:
        refusal = tr("That is posted here as a challenge already.")
        await only_once(connection, seat, "challenge", refusal)
        await stored.insert_challenge(connection, challenge)
        await insert_post(connection, challenge_id, ModeName.CHALLENGE)
        await entrants.save_entrant(connection, poster.with_figures_of(game))
        return await read_challenge(connection, challenge_id)


async def take_challenge(services: Services, caller: Caller, challenge_id: int) -> Seat[Challenge]:
    """Begin or resume the caller's one game at a challenge."""
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        challenge = await lock_challenge(connection, challenge_id)
        entrant = challenge.entrant(caller.id)
        if entrant is None or entrant.game_id is None:
            entrant = await _begin(services, connection, caller, challenge)
    seat = await take_seat(services, caller, entrant.game_id)
    if seat.game.assisted and not (seat.game.revision or challenge.solution_shown):
        return replace(seat, notice=tr("You have met these cards before, so this is assisted."))
    return seat


async def _begin(
    services: Services, connection: Connection, caller: Caller, challenge: Challenge
) -> Entrant:
    """Deal the caller their game at a locked challenge, if they may take it."""
    deal, arrival, now = challenge.deal, challenge.revision, services.now()
    if challenge.is_duel:
        if not challenge.closes_at or challenge.closes_at <= now:
            raise Refusal(DUEL_CLOSED)
        arrival = challenge.duellist(caller.id).arrival
    elif challenge.entrant(caller.id):
        raise Refusal(tr("This is your own challenge; it is for the others to beat."))
    elif not deal.cards.rules.is_open:  # A second game would be a way to look at face-down cards.
        for contest in await ChallengeMode().contests(services, connection, caller, deal.cards):
            if contest.holds(deal.cards):
                raise InContest(contest, tr("They cannot be played anywhere else for now."))
    assisted = challenge.solution_shown or await _has_had_help(connection, caller.id, deal.cards)
    state = ChallengeEntry(challenge.id, challenge.is_duel)
    game = await create_entry(services, connection, caller.id, deal, state, assisted=assisted)
    entrant = Entrant(challenge.id, caller.id, caller.name, arrival, game.id).with_figures_of(game)
    await entrants.save_entrant(connection, entrant)
    await changed(connection, challenge.id, challenge.revision, now)
    return entrant


async def find_challenge(services: Services, challenge_id: int) -> Challenge:
    async with services.database.read() as connection:
        return await read_challenge(connection, challenge_id)


async def _has_had_help(
    connection: Connection, player_id: int, cards: Position, except_game: int = 0
) -> bool:
    if await has_fingerprint(connection, "helped", player_id, deal_key(cards)):
        return True
    helped = await _cards_helped_with(connection, player_id, except_game)
    return any(same_cards(cards, one) for one in helped)


async def _cards_helped_with(
    connection: Connection, player_id: int, except_game: int = 0
) -> list[Position]:
    return await cards_helped_with(
        connection,
        player_id,
        shared_modes=modes_with(shared=True),
        revealing_modes=modes_with(reveals_solution=True),
        except_game=except_game,
    )
