"""A won game posted for others to beat."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from winery.data.game.advice import cards_helped_with
from winery.data.game.entrants import Entrant, load_entrants, save_entrant, shared_games_joined
from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.modes.challenge import (
    StoredChallenge,
    challenges_entered,
    insert_challenge,
    latest_challenge_cards,
    load_challenge,
    raise_challenge_revision,
)
from winery.data.modes.race import cards_of_replayed_races
from winery.data.players.settings import lock_player
from winery.data.posts import insert_post
from winery.data.storage.database import Connection
from winery.engine.analysis.deal_identity import deal_key, same_cards
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.play.game.actions import Ability
from winery.play.game.creating import create_entry
from winery.play.game.fair_play import InContest, contest_with
from winery.play.game.once import only_once
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes import allowed, modes_with, traits_of
from winery.play.modes.base import ASSISTED_WARNING, Allowed, Contest, Mode, Seat, progress_of
from winery.play.modes.state import GameState
from winery.play.players.fingerprints import add_fingerprint, has_fingerprint
from winery.play.posts import changed
from winery.play.ranks import ranked
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_RECENT_SEARCHED = 200
"""How many of the latest challenges or races are compared with a board that may be disguised."""


@dataclass(frozen=True)
class ChallengeEntry(GameState):
    mode = ModeName.CHALLENGE
    challenge_id: int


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

    def entrant(self, player_id: int) -> Entrant | None:
        return next((one for one in self.entrants if one.player_id == player_id), None)


async def _read_challenge(connection: Connection, challenge_id: int) -> Challenge:
    found = await load_challenge(connection, challenge_id)
    if found is None:
        raise Refusal(tr("That challenge is no longer stored."))
    entrants = await load_entrants(connection, challenge_id)
    if found.solution_shown:
        entrants = [replace(one, assisted=True) for one in entrants]
    return Challenge(**vars(found), entrants=entrants)


class ChallengeMode(Mode[Challenge]):
    state_type = ChallengeEntry

    async def observe(self, connection: Connection, seat: Seat) -> Seat[Challenge]:
        challenge_id = ChallengeEntry.of(seat.game).challenge_id
        return replace(seat, context=await _read_challenge(connection, challenge_id))

    def allowed(self, seat: Seat[Challenge]) -> Allowed:
        usual = super().allowed(seat)
        if seat.game.is_over:
            return usual
        warning = None if seat.game.assisted else ASSISTED_WARNING
        return replace(usual, one_try=True, hint_warning=warning).without(
            tr("A challenge's review opens once you have won it or given up."), Ability.REVIEW
        )

    async def record(self, connection: Connection, seat: Seat[Challenge], after: Game) -> Challenge:
        if after.is_over and (entrant := seat.context.entrant(after.owner_id)):
            revision = await raise_challenge_revision(connection, seat.context.id)
            await save_entrant(connection, progress_of(entrant, after))
            await changed(connection, seat.context.id, revision, seat.now)
        return seat.context

    async def contests(
        self, services: Services, connection: Connection, caller: Caller
    ) -> list[Contest]:
        return [
            Contest(
                tr("Those cards are a {game} challenge that you have open.", game=cards.rules.name),
                cards,
                partial(take_seat, services, caller, game_id),
                tr("Try again when you have won that challenge or given up."),
                await load_game(connection, game_id or 0),
            )
            for game_id, cards in await challenges_entered(connection, caller.id, Status.PLAYING)
        ]

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        """Keep fingerprints of the cards they know, so that erasing gives no unassisted try."""
        taken = [cards for game, cards in await challenges_entered(connection, player_id) if game]
        helped = await _cards_helped_with(connection, player_id)
        # A game imported halfway through no longer has its deal's key, so look for that deal.
        if halfway := [cards for cards in helped if cards.cards_home]:
            recent = await latest_challenge_cards(connection, _RECENT_SEARCHED)
            helped += [
                deal for deal in recent if any(same_cards(deal, one) for one in halfway[:20])
            ]
        for cards in (*taken, *helped):
            await add_fingerprint(connection, "helped", player_id, deal_key(cards))


async def post_challenge(services: Services, caller: Caller, game_id: int | None) -> Challenge:
    seat = await find_seat(services, caller, game_id)
    game, challenge_id = seat.game, services.new_id()
    allowed(seat).require(Ability.CHALLENGE)
    if contest := await contest_with(services, caller, game.history.start):
        raise InContest(contest, tr("They cannot be posted as a challenge for now."))
    async with services.database.read() as connection:
        by_team = traits_of(game).shared
        if by_team and game.id not in await shared_games_joined(connection, caller.id):
            raise Refusal(tr("Only someone who played in this game can post it as a challenge."))
        replayed = await cards_of_replayed_races(connection, game.history.start, _RECENT_SEARCHED)
        if await _has_had_help(connection, caller.id, game.history.start, except_game=game.id):
            game = replace(game, assisted=True)
    is_shown = any(same_cards(game.history.start, cards) for cards in replayed)
    challenge = StoredChallenge(challenge_id, game.deal, solution_shown=is_shown, by_team=by_team)
    poster = Entrant(challenge_id, caller.id, caller.name, arrival=0)
    async with services.database.write() as connection:
        await only_once(
            connection, seat, "challenge", tr("That is posted here as a challenge already.")
        )
        await insert_challenge(connection, challenge)
        await insert_post(connection, challenge_id, ModeName.CHALLENGE)
        await save_entrant(connection, progress_of(poster, game))
        return await _read_challenge(connection, challenge_id)


async def take_challenge(services: Services, caller: Caller, challenge_id: int) -> Seat[Challenge]:
    """Begin or resume the caller's one game at a challenge."""
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        revision = await raise_challenge_revision(connection, challenge_id)
        challenge = await _read_challenge(connection, challenge_id)
        entrant = challenge.entrant(caller.id)
        if entrant and entrant.game_id is None:
            raise Refusal(tr("This is your own challenge; it is for the others to beat."))
        if entrant is None:
            assisted = challenge.solution_shown or await _has_had_help(
                connection, caller.id, challenge.deal.cards
            )
            state = ChallengeEntry(challenge_id)
            game = await create_entry(
                services, connection, caller.id, challenge.deal, state, assisted=assisted
            )
            entrant = Entrant(challenge_id, caller.id, caller.name, revision, game.id)
            await save_entrant(connection, progress_of(entrant, game))
            await changed(connection, challenge_id, revision, services.now())
    seat = await take_seat(services, caller, entrant.game_id)
    if seat.game.assisted and not (seat.game.revision or challenge.solution_shown):
        return replace(seat, notice=tr("You have met these cards before, so this is assisted."))
    return seat


async def find_challenge(services: Services, challenge_id: int) -> Challenge:
    async with services.database.read() as connection:
        return await _read_challenge(connection, challenge_id)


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
