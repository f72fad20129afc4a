"""Starting a co-op game, and posting or taking up a challenge."""

from winery.data.challenges import insert_challenge, revise_challenge
from winery.data.entrants import Entrant, save_entrant
from winery.data.games import Mode, insert_game
from winery.data.posts import insert_post
from winery.data.values import Coop
from winery.engine.errors import Refusal
from winery.engine.rules import Rules
from winery.play.club import Caller, Club
from winery.play.daily.days import is_live
from winery.play.daily.deals import live_day_of
from winery.play.dealing import choose_deal
from winery.play.policies import POLICIES
from winery.play.policy import Help, Seat, progress_of
from winery.play.seats import blank_game, find_seat, start_game, take_seat
from winery.play.together.challenge import Challenge, read_challenge
from winery.play.together.coop import Crew
from winery.play.together.posts import changed


async def start_coop(
    club: Club,
    caller: Caller,
    rules: Rules,
    number: int | None,
    difficulty: str | None,
    take_turns: bool,
) -> Seat:
    deal = await choose_deal(club, rules, number, difficulty)
    async with club.database.read() as connection:
        if await live_day_of(club, connection, deal.cards):
            raise Refusal("Those cards are a live daily, which is played alone: /winery daily.")
    coop = Coop(caller.channel_id or 0, take_turns)
    return await start_game(club, caller, deal, private=False, mode=Mode.COOP, coop=coop)


async def post_challenge(club: Club, caller: Caller, game_id: int | None) -> Challenge:
    seat = await find_seat(club, caller, game_id)
    game, challenge_id = seat.game, club.new_id()
    if not game.position.is_won:
        raise Refusal("Only a game that has been won can be posted as a challenge.")
    if is_live(game.day, seat.now):
        raise Refusal("A daily can be posted as a challenge once its day has closed.")
    POLICIES[game.mode].check_help(seat, Help.COPY)
    if isinstance(seat.context, Crew) and seat.context.arrival_of(caller.id) is None:
        raise Refusal("Only someone who played in this game can post it as a challenge.")
    name = f"{caller.name} and friends" if game.coop else caller.name
    async with club.database.write() as connection:
        await insert_challenge(connection, challenge_id, game.deal)
        await insert_post(connection, challenge_id, Mode.CHALLENGE)
        await save_entrant(connection, progress_of(Entrant(challenge_id, caller.id, name, 0), game))
        return await read_challenge(connection, challenge_id)


async def take_challenge(club: Club, caller: Caller, challenge_id: int) -> Seat:
    """Each taker has one game at it, which this begins or resumes."""
    async with club.database.write() as connection:
        revision = await revise_challenge(connection, challenge_id)
        challenge = await read_challenge(connection, challenge_id)
        entrant = challenge.entrant(caller.id)
        if entrant and entrant.game_id is None:
            raise Refusal("This is your own challenge; it is for the others to beat.")
        if entrant is None:
            details = {"private": True, "mode": Mode.CHALLENGE, "event_id": challenge_id}
            game = blank_game(club, caller.id, challenge.deal, **details)
            await insert_game(connection, game)
            entrant = Entrant(challenge_id, caller.id, caller.name, revision, game.id)
            await save_entrant(connection, entrant)
            await changed(connection, challenge_id, revision, club.now())
    return await take_seat(club, caller, entrant.game_id)
