"""A crowd on the loopback Discord, with the bot as its own process, killed half way through.

python -m benchmarks.crowd [PART…]    series, vote; by default both
"""

import asyncio
import re
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.known import moves, winning_line
from tests.loopback.discord import Discord, Exchange
from tests.loopback.people import Person
from tests.loopback.process import running_bot, until
from tests.shown import BUTTON, Shown
from tests.stocked import stock_up
from winery.bot.display.controls import Act, Control
from winery.data.game.games import load_player_and_game
from winery.data.modes.race import load_race
from winery.data.storage.database import connect
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.moves import Move
from winery.engine.rules import WINERY
from winery.play.modes.race.report import read_scores
from winery.play.modes.race.starting import RaceEntry

RACERS, ROUNDS = 100, 3
CONTESTED = 4
"""Moves on which a fifth of the voters disagree, so that each takes its whole window."""
RANDOM = Random(1)


class Venue(Discord):
    """It runs the bot, and counts the edits that Discord would rate-limit."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self.url = folder, f"sqlite:///{folder}/winery.db"
        self.edits = Counter[int]()
        self.running, self.is_up = AsyncExitStack(), asyncio.Event()
        self.kills, self.down_for, self.errors = 0, 0.0, 0

    async def start_bot(self) -> None:
        self.bot = await self.running.enter_async_context(running_bot(self, self.folder))
        self.is_up.set()

    async def kill_bot(self) -> None:
        self.is_up.clear()
        await self.running.aclose()  # SIGKILL
        self.kills += 1
        self.errors += self.bot.output.count("ERROR")

    async def crash(self) -> None:
        start = time.perf_counter()
        await self.kill_bot()
        await self.start_bot()
        self.down_for = time.perf_counter() - start

    async def _write(
        self, request: object, channel: int, message_id: int | None = None, exchange: object = None
    ) -> object:
        self.edits[message_id or 0] += 1
        return await super()._write(request, channel, message_id, exchange)

    def _post_in(self, channel: int) -> Shown:
        return next(one for one in self.history(channel)[::-1] if "Your race" not in one.text)

    async def showing(self, post: Shown, words: str) -> Shown:
        """A typed move brings a board down, so the post is the newest message in its channel."""
        channel = self.channels[post.id]
        deadline = time.perf_counter() + 60
        while words not in (latest := self._post_in(channel)).text:
            assert time.perf_counter() < deadline, (words, latest.text)
            await asyncio.sleep(0.1)
        return latest


@asynccontextmanager
async def open_venue() -> AsyncIterator[Venue]:
    with TemporaryDirectory() as name:
        async with Venue(Path(name)) as venue:
            await stock_up(venue.url)
            await venue.start_bot()
            start = time.perf_counter()
            try:
                yield venue
            except Exception:
                print(venue.bot.output[-3000:])
                raise
            finally:
                await venue.kill_bot()
    waits = [exchange.acknowledged_after for exchange in venue.exchanges.values()]
    heard = sorted(filter(None, waits))
    print(
        f"  {len(waits)} interactions in {time.perf_counter() - start:.0f} s; "
        f"{len(waits) - len(heard)} lost to the kill; down for {venue.down_for:.1f} s; "
        f"{venue.errors} errors logged\n"
        f"  acknowledged: median {heard[len(heard) // 2]:.2f} s, slowest {heard[-1]:.2f} s"
    )


async def unless_killed(venue: Venue, sending: Awaitable[Exchange]) -> Shown | None:
    await venue.is_up.wait()
    kills, exchange = venue.kills, await sending
    await until(lambda: exchange.answer.done() or venue.kills > kills)
    return exchange.answer.result() if exchange.answer.done() else None


async def warm_up(racer: Person, post: Shown) -> None:
    """Everyone opens their board at the same instant, then taps or undoes every two seconds."""
    board = await racer.press(post, "My board")
    for _ in range(3):
        cards = [one for one in board.enabled if re.fullmatch(r"\w+[♣♦♥♠]", one)]
        assert cards, (board.text, board.enabled)
        for label in (RANDOM.choice(cards), "Undo"):
            await asyncio.sleep(RANDOM.uniform(1, 3))
            board = await racer.press(board, label)


async def finish(venue: Venue, racer: Person, line: str) -> int:
    """The place that the racer is told. After a kill they look, and type it again if need be."""
    await asyncio.sleep(RANDOM.uniform(0, 20))
    board = await unless_killed(venue, racer.start("move", moves=line))
    if board is None:
        board = await unless_killed(venue, racer.start("show"))
        if "Won in" not in board.text:
            board = await racer.slash("move", moves=line)
    assert "Won in" in board.text, board.text
    return int(re.search(rf"#(\d+) of {RACERS}", board.text)[1])


async def series() -> None:
    print(f"A series of {ROUNDS} for {RACERS}")
    async with open_venue() as venue, connect(venue.url) as database:
        host, *guests = racers = [Person(venue, n + 1) for n in range(RACERS)]
        post = await host.slash("race", difficulty="easy")
        await asyncio.gather(*(guest.press(post, "Join") for guest in guests))
        await host.press(post, "More")
        (options,) = await until(lambda: [one for one in venue.messages.values() if one.private])
        await host.choose(options, f"A series of {ROUNDS}")
        expected, start = Counter[str](), time.perf_counter()
        for round_ in range(1, ROUNDS + 1):
            await host.press(await venue.showing(post, f"round {round_} of"), "Start")
            post = await venue.showing(post, "Go!")
            await asyncio.gather(*(warm_up(racer, post) for racer in racers))
            async with database.read() as connection:
                _, game = await load_player_and_game(connection, host.id, None)
            finishing = asyncio.gather(*(finish(venue, one, game.rating.line) for one in racers))
            if round_ == 2:
                await asyncio.sleep(10)
                await venue.crash()
            places = await finishing
            assert sorted(places) == list(range(1, RACERS + 1)), places
            for racer, place in zip(racers, places, strict=True):
                expected[f"user{racer.id}"] += RACERS + 1 - place
        podium = await venue.showing(post, "Final score")
        rate = venue.edits[post.id] * 60 / (time.perf_counter() - start)
        async with database.read() as connection:
            scores, _ = await read_scores(
                connection, await load_race(connection, RaceEntry.of(game).race_id)
            )
        assert {score.name: score.points for score in scores} == expected
        shown = re.findall(r"(user\d+) · (\d+) points", podium.text)
        assert [(name, int(n)) for name, n in shown] == [(s.name, s.points) for s in scores[:10]]
        print(f"  all {len(scores)} scores are right; {rate:.0f} edits a minute")


async def vote_for(voter: Person, board: Shown, move: Move, *, agrees: bool, within: float) -> None:
    """By its button, or typed if the move has none."""
    await asyncio.sleep(RANDOM.uniform(0, within))
    controls = {one["custom_id"]: Control.read(one["custom_id"]) for one in board.all(BUTTON)}
    live = {one["custom_id"] for one in board.all(BUTTON) if not one.get("disabled")}
    taps = [
        custom_id
        for custom_id, control in controls.items()
        if custom_id in live and control.act == Act.TAP and (control.detail == move.code) == agrees
    ]
    if taps:
        exchange = await voter.start_press(board, custom_id=taps[0])
    elif agrees:
        exchange = await voter.start("move", moves=move.code)
    else:
        exchange = await voter.start_press(board, "Undo")
    await until(lambda: exchange.kind)


async def vote_through(venue: Venue, count: int, *, to_the_end: bool) -> None:
    """Deal 1, in a channel of its own. Once the contested moves are over, everyone agrees."""
    voters = [Person(venue, 100 * count + n, channel=count) for n in range(count)]
    board = await voters[0].slash("coop", deal=1, vote=True)
    await asyncio.gather(*(voter.press(board, "More") for voter in voters))
    history, backed, start = History(deal(WINERY, 1)), Counter[str](), time.perf_counter()
    for move in moves(winning_line("winery", 1)):
        if history.position.is_home(move.card):
            continue
        turn = len(history.turns)
        if turn == CONTESTED:
            rate = venue.edits[board.id] * 60 / (time.perf_counter() - start)
            print(f"  {count} voters: {rate:.0f} edits a minute")
            if not to_the_end:
                return
        split, crashes = turn < CONTESTED, turn == CONTESTED + 10
        backers = [one for one in voters if not (split or crashes) or one.id % 5]
        within = 8 if split else 0
        await asyncio.gather(
            *(vote_for(one, board, move, agrees=one in backers, within=within) for one in voters)
        )
        if crashes:  # With ballots cast and not yet counted.
            await venue.showing(board, f"` {len(backers)} ")  # Slow ones are acknowledged unsaved.
            await venue.crash()
        backed.update(f"user{one.id}" for one in backers)
        history = history.play(move, autoplay=True)
        board = await venue.showing(
            board, "Won in" if history.position.is_won else f"\n{len(history.moves)} move"
        )
    credited = {name: int(n) for name, n in re.findall(r"(user\d+) \((\d+)\)", board.text)}
    assert credited == backed, board.text
    print(f"  won after {len(history.turns)} votes; all {len(credited)} credits are right")


async def vote() -> None:
    print("Co-op by vote")
    async with open_venue() as venue:
        await asyncio.gather(
            vote_through(venue, 5, to_the_end=False), vote_through(venue, 50, to_the_end=True)
        )


if __name__ == "__main__":
    for part in (series, vote):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            asyncio.run(part())
