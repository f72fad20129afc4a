import json
import os
import re
import signal
from datetime import UTC, datetime

import discord
import pytest

from tests.room import RoomPerson
from tests.stocked import spare_deals
from winery.bot.display.controls import Control
from winery.data.modes.puzzle import add_puzzle
from winery.data.tables import games, posts
from winery.engine.errors import Refusal
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import FORTRESS
from winery.play.modes.puzzle.sprint import SPRINT_TAPS
from winery.play.modes.race.lobby import cancel, join
from winery.play.runtime.services import Caller
from winery.solver.calibration import spare_puzzles

pytestmark = pytest.mark.both_databases


@pytest.fixture
def three(room):
    return room.join("three")


async def lobby_of(host, *others, minutes=None):
    lobby = await host.slash("race", game="fortress", difficulty="easy")
    for other in others:
        lobby = await other.press(lobby, "Join")
    return await with_terms(host, lobby, f"Fewest moves in {minutes}") if minutes else lobby


async def with_terms(host, lobby, *labels):
    """Choose each in the host's private options. Gives the lobby, which is not yet redrawn."""
    options = await host.press(lobby, "More")
    for label in labels:
        options = await host.choose(options, label)
    return lobby


async def all_places(racer):
    """Only a racer's private standings name those who lost."""
    return (await racer.press(await racer.slash("show"), "Standings")).text.splitlines()[3:]


async def race_of(host, *others, minutes=None):
    """The public message just after the countdown, and the line that wins."""
    post = await host.press(await lobby_of(host, *others, minutes=minutes), "Start")
    await host.room.tick(seconds=5)
    return await host.room.tick(post), (await host.par_line()).split()


async def play(person, line):
    return await person.slash("move", moves=" ".join(line))


def edits(room):
    return [
        request.path.split("/")[1]
        for request in room.env.http_requests
        if request.method == "PATCH" and "has moved down" not in str(request.json)
    ]


async def test_a_whole_race_from_lobby_to_rematch(room, one, two, three):
    lobby = await lobby_of(one)
    assert "needs two players" in (await one.press(lobby, "Start")).text
    lobby = await three.press(await two.press(lobby, "Join", "Join"), "Join")
    assert "1. one (host)\n2. two\n3. three" in lobby.text
    assert "Only the host" in (await two.press(lobby, "Start")).text
    post = await one.press(lobby, "Start")
    for early in (
        await two.press(post, "My board"),
        await two.slash("show"),
        await two.slash("export"),
    ):
        assert "hidden until the countdown ends" in early.text
    assert await two.suggestions("") == []
    assert "Go!" in (await room.tick(post, seconds=5)).text
    boards = [await one.press(post, "My board"), await two.slash("show"), await three.slash("show")]
    assert all(board.private and board.alt == boards[0].alt for board in boards)
    line = (await one.par_line()).split()
    last_aside = max(index for index, move in enumerate(line) if not move.endswith(">f"))
    await play(three, line[:last_aside])
    post = await room.tick(post)
    assert re.search(r"`█+░+ [ \d]\d` three\n`░{10}  0` one", post.text)
    assert not re.search("[♣♦♥♠]", post.text)
    assert not post.files
    finish = await play(two, line)
    assert "#1 of 3" in finish.text
    assert "**two wins!** The rest stop <t:" in (await room.tick(post)).text
    podium = await room.tick(post, seconds=180)
    finish = await two.slash("show")
    assert re.search(
        rf"two wins!\*\*\n🥇 two · {len(line)} moves · 2 s\n"
        r"🥈 three · \d+ cards home\n-# 1 more raced",
        podium.text,
    )
    assert next(iter(podium.files)).endswith(".gif")
    assert "two won the race · #3 of 3" in (await play(one, line)).text
    again = await three.press(podium, "Rematch")
    assert not again.private
    await two.press(finish, "Rematch")
    assert "1. three (host)\n2. two" in (await room.tick(again)).text
    assert "**Races** · won 1 of 1" in (await two.slash("stats")).text
    assert (
        json.loads((await two.slash("mydata")).files["winery-data.json"])["entrants"][0]["rank"]
        == 1
    )


async def test_there_is_no_help_while_the_race_is_on(one, two):
    await race_of(one, two)
    assert "Hint" not in (await one.slash("show")).enabled
    for command in ("hint", "review", "export"):
        assert "while the race is on" in (await one.slash(command)).text


async def test_fewest_moves_waits_for_everyone_and_ties_share_a_rank(room, one, two, three):
    post, line = await race_of(one, two, three, minutes=10)
    assert (await play(one, line)).rows == [["Standings"]]
    await play(two, line)
    assert "Time is up" in (await room.tick(post)).text
    await three.press(await three.slash("show"), "More", "Give up", "Give up")
    podium = await room.tick(post)
    assert "one and two tie!" in podium.text
    assert re.findall("[🥇🥈🥉]", podium.text) == ["🥇", "🥇"]
    assert podium.text.splitlines()[-1] == "-# 1 more raced."
    assert (await all_places(three))[-1] == "`#3` three · 0 cards home · gave up"


async def test_a_race_keeps_its_clock_across_a_restart(room, one, two):
    post, line = await race_of(one, two, minutes=10)
    await play(one, line[:30])
    await room.wait(minutes=9)
    await room.restart()
    assert "Time is up" in (await room.tick(post)).text
    await room.wait(minutes=1)
    assert "The race is over" in (await play(two, line)).text
    assert "Nobody finished" in (await room.tick(post)).text


async def test_many_moves_make_one_edit(room, one, two):
    _, line = await race_of(one, two)
    before = len(edits(room))
    for move in line[:10]:
        await play(one, [move])
        await room.tick(seconds=0.15)
    for _ in range(3):
        await room.tick()
    assert len(edits(room)) == before + 1


async def test_after_fifteen_minutes_the_bot_edits_by_itself(room, one, two):
    post, line = await race_of(one, two, minutes=30)
    await room.wait(minutes=16)
    await play(one, line)
    assert "one · won in" in (await room.tick(post)).text
    assert edits(room)[-2:] == ["webhooks", "channels"]


async def test_a_post_in_an_archived_thread_is_edited_again_once_that_reopens(room, one, two):
    post, line = await race_of(one, two, minutes=30)
    await room.wait(minutes=16)
    room.env.inject_error("PATCH", "/channels/*", status=400, code=50083)
    await play(one, line[:20])
    await room.tick()
    await play(one, line[20:])
    assert "one · won in" in (await room.tick(post)).text
    assert edits(room).count("channels") == 2


async def test_where_the_bot_may_not_write_the_next_press_brings_it_up_to_date(room, one, two):
    post, line = await race_of(one, two, minutes=30)
    room.env.inject_error("PATCH", "/channels/*", status=403, code=50001, times=None)
    await room.wait(minutes=16)
    for part in (line[:20], line[20:]):
        await play(one, part)
        assert "won in" not in (await room.tick(post)).text
    assert edits(room).count("channels") <= 2
    assert (await two.press(post, "My board")).files
    assert "one · won in" in room.see(post.handle).text
    await play(two, line)
    assert "tie!" in (await room.tick(post)).text


async def test_a_race_goes_on_when_its_lobby_is_deleted(room, one, two):
    post, line = await race_of(one, two)
    room.env.backend.delete_message(room.channel.id, post.id)
    await play(two, line[:9])
    await room.tick()
    tried = len(edits(room))
    finish = await play(one, line)
    await room.tick()
    assert len(edits(room)) == tried
    assert "one wins!" in (await one.press(finish, "Standings")).text


async def test_a_code_lets_in_someone_from_another_server(room, one, two):
    lobby, visitor = await lobby_of(one), two.elsewhere()
    code = re.search(r"join (\w+)", lobby.text)[1]
    assert "No race has the code" in (await visitor.slash("join", code="ZZZZ")).text
    copy = await visitor.slash("join", code=f" `{code.lower()}` ")
    assert copy.private
    lobby = await room.tick(lobby)
    assert "2. two" in lobby.text
    await one.press(lobby, "Start")
    await room.tick(seconds=5)
    copy = await room.tick(copy)
    assert (await visitor.press(copy, "My board")).files
    assert "gave up" not in (await room.tick(lobby)).text
    late = RoomPerson(room, room.env.create_user("late"), None)
    assert (await late.press(await late.slash("join", code=code), "My board")).files


async def test_the_next_in_line_becomes_host_and_the_last_to_leave_closes_it(one, two, three):
    await one.press(lobby := await lobby_of(one, two, three), "More", "Leave")
    assert "1. two (host)" in (await one.room.tick(lobby)).text
    assert "Starts" in (await two.press(lobby, "Start")).text
    assert "called off" in (await one.press(await lobby_of(one), "More", "Leave")).text


async def test_a_hundred_fit_with_the_longest_names_and_no_more(room, one):
    lobby = await lobby_of(one)
    race_id = Control.read(lobby.button("Join")["custom_id"]).subject
    for n in range(1, 100):
        await join(
            room.services, Caller(n, f"{n:02}" + "*" * 30, channel_id=room.channel.id), race_id
        )
    assert "full" in (await room.join("late").press(lobby, "Join")).text
    await room.wait(minutes=25)
    post = await one.press(await room.tick(lobby), "Start")
    await room.tick(seconds=5)
    calls = [m.content for m in room.channel.history() if "Your race starts" in m.content]
    assert [call.count("<@") for call in calls] == [50, 50]
    assert "#1 of 100" in (await play(one, (await one.par_line()).split())).text
    assert (await room.tick(post, seconds=180)).text.splitlines()[-1] == "-# 99 more raced."
    assert (await all_places(one))[-1] == "-# and 90 more, 100 in all"


async def test_lobbies_and_races_end_by_themselves(room, one, two):
    lobby = await lobby_of(one)
    unplayed, _ = await race_of(one, two)
    left, line = await race_of(one, two)
    await play(two, line[:40])
    await room.tick(seconds=19 * 60)
    assert "Go!" in (await room.tick(left)).text
    await room.tick(seconds=60)
    assert "called off" in (await room.tick(unplayed)).text
    assert "🥇 two" in room.see(left.handle).text
    assert "Start" in room.see(lobby.handle).enabled
    assert "called off" in (await room.tick(lobby, seconds=3 * 3600)).text


async def test_a_scheduled_race_starts_by_itself_after_a_restart_and_calls_everyone_once(
    room, one, two
):
    await one.slash("settings", timezone="New York")
    lobby = await lobby_of(one)
    await one.submit(await one.press(lobby, "More", "Schedule"), "friday 8pm")
    lobby = await room.tick(lobby)
    start = datetime(2026, 3, 7, 1, tzinfo=UTC)
    assert f"<t:{int(start.timestamp())}:F>" in lobby.text
    visitor = two.elsewhere()
    await visitor.slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    assert "2. two" in (await visitor.press(await visitor.slash("show"), "See the race")).text
    await room.wait(seconds=(start - room.clock()).total_seconds() - 6)
    await room.restart()
    for _ in range(4):
        post = await room.tick(lobby)
    assert "Go!" in post.text
    calls = [r.json for r in room.env.http_requests if "Your race starts" in str(r.json)]
    assert [call["allowed_mentions"].get("users") for call in calls] == [[one.id], None]
    assert (await visitor.slash("show")).alt == (await one.slash("show")).alt


async def test_a_moderator_starts_or_cancels_a_lobby_only_in_their_own_server(room, one, two):
    powers = discord.Permissions(manage_messages=True)
    moderator = room.join("mod", roles=[room.guild.create_role("mod", permissions=powers)])
    assert "Starts" in (await moderator.press(await lobby_of(one, two), "Start")).text
    lobby = await lobby_of(one, two)
    assert (await two.press(lobby, "More")).rows == [["Leave"]]
    with pytest.raises(Refusal, match="Only the host"):
        await cancel(
            room.services,
            Caller(5, "", 77, moderator=True),
            Control.read(lobby.button("Join")["custom_id"]).subject,
        )
    await moderator.press(lobby, "More", "Cancel", "Cancel the race")
    assert "called off" in (await room.tick(lobby)).text


async def test_a_late_racer_is_on_the_races_clock_and_the_others_take_their_places(
    room, one, two, three
):
    post, line = await race_of(one, two)
    await room.wait(minutes=1)
    await play(two, line)
    assert (await three.press(await room.tick(post), "Join")).private
    await play(three, line)
    await one.press(await one.slash("show"), "More", "Give up", "Give up")
    await room.tick(post)
    assert await all_places(one) == [
        f"🥇 two · {len(line)} moves · 1 min 2 s",
        f"🥈 three · {len(line)} moves · 1 min 4 s",
        "`#3` one · 0 cards home · gave up",
    ]


async def test_whoever_gave_up_is_placed_below_those_who_played_on(room, one, two):
    post, line = await race_of(one, two, minutes=10)
    await one.press(await play(one, line[:45]), "More", "Give up", "Give up")
    await play(two, line[:1])
    await room.tick(post, seconds=600)
    places = await all_places(one)
    assert [place.split(" · ")[0] for place in places] == ["🥇 two", "`#2` one"]


@pytest.mark.slow
async def test_a_series_keeps_one_post_and_its_rematch_has_a_score_of_its_own(
    room, one, two, three
):
    lobby = await with_terms(one, await lobby_of(one, two, three), "A series of 3")
    post, deals = await one.press(lobby, "Start"), set()
    for order in ((one, two), (two, one), (two, one)):
        await room.tick(seconds=5)
        deals.add((await three.slash("show")).alt)
        for racer in order:
            await play(racer, (await racer.par_line()).split())
        post = await room.tick(post, seconds=180)
        await room.restart()
        await room.tick(seconds=56)
    score = ["🥇 two · 8 points", "🥈 one · 7 points", "`#3` three · 0 points"]
    assert (len(deals), post.text.splitlines()[-4:]) == (3, ["**Final score**", *score])
    assert next(iter(post.files)).startswith("podium")
    assert (await three.press(post, "Rematch")).text.splitlines()[2:-1] == ["1. three (host)"]


@pytest.mark.parametrize("minutes", [None, 10])
async def test_an_assisted_win_ranks_below_a_later_unassisted_one(room, one, two, minutes):
    """A racer's only way to be assisted is help with the ending, on an imported board."""
    post = await room.tick(await one.press(await lobby_of(one, two, minutes=minutes), "Start"), 5)
    async with room.services.database.write() as connection:
        await connection.execute(games.update().filter_by(owner_id=one.id).values(assisted=True))
    await one.play_par()
    assert (await room.tick(post)).text.splitlines()[2].startswith("**Go!**")
    await two.play_par()
    moves = len((await one.par_line()).split())
    assert (await room.tick(post)).text.splitlines()[2:] == [
        "**two wins!**",
        f"🥇 two · {moves} moves · 2 s",
        f"🥈 one · {moves} moves · 0 s · assisted",
    ]


async def test_a_sprint_counts_puzzles_solved_on_one_sequence(room, one, two):
    post = await one.press(await with_terms(one, await lobby_of(one, two), "Sprint"), "Start")
    post = await room.tick(post, seconds=5)
    first = await two.press(post, "My board")
    second = await two.press(first, "Skip", "Skip it")
    seen = [await one.slash("show")]
    for _ in range(2):
        seen.append(await one.press(await play(one, [await one.par_line()]), "Next puzzle"))
    await play(two, [await two.par_line()])
    assert [board.alt for board in seen[:2]] == [first.alt, second.alt]
    await room.wait(minutes=3)
    await play(one, [await one.par_line()])
    assert (await room.tick(post)).text.splitlines()[2:] == [
        "**one wins!**",
        "🥇 one · 2 solved",
        "🥈 two · 1 solved",
    ]
    assert "**Sprints** · won 1 of 1 · best 2 solved" in (await one.slash("stats")).text


async def test_a_sprint_of_stocked_puzzles_needs_no_search(room, one, two, solver):
    stocked = {puzzle.taps: puzzle for puzzle in spare_puzzles(FORTRESS)}
    async with room.services.database.write() as connection:
        for key, taps in enumerate(SPRINT_TAPS):
            await add_puzzle(connection, key, taps, stocked[taps])
    lobby = await lobby_of(one, two)
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        post = await one.press(await with_terms(one, lobby, "Sprint"), "Start")
        board = await two.press(await room.tick(post, seconds=5), "My board")
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    assert board.alt == describe_position(stocked[3].position)


async def test_a_rematch_from_elsewhere_is_where_the_race_was(room, one, two):
    lobby, visitor = await lobby_of(one), two.elsewhere()
    await visitor.slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    await one.press(await room.tick(lobby), "Start")
    await room.tick(seconds=5)
    await play(one, (await one.par_line()).split())
    finish = await play(visitor, (await visitor.par_line()).split())
    assert (await visitor.press(finish, "Rematch")).private
    assert "1. two (host)\n2. one" in (await one.press(await room.tick(lobby), "Join")).text


async def test_a_post_that_was_never_noted_is_repaired_by_the_next_press(room, one, two, three):
    lobby = await lobby_of(one)
    async with room.services.database.write() as connection:
        await connection.execute(
            posts.update().values(message_id=None, token=None, bot_can_edit=False)
        )
    await two.press(lobby, "Join")
    await three.slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    assert "3. three" in (await room.tick(lobby)).text


async def test_a_host_who_erases_their_data_is_gone_from_the_lobby(room, one, two):
    lobby = await lobby_of(one, two)
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert (await room.tick(lobby)).text.splitlines()[2] == "1. two (host)"


async def test_a_race_is_never_a_spare_deal(room, one, two):
    await race_of(one, two)
    spares = {describe_position(spare.cards) for spare in spare_deals(FORTRESS)}
    assert (await one.slash("show")).alt not in spares
