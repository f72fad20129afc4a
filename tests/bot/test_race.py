import json
import re

import pytest

from tests.room import Person

pytestmark = pytest.mark.both_databases


@pytest.fixture
def three(room):
    return room.join("three")


async def lobby_of(host, *others, minutes=None):
    lobby = await host.slash("race", game="fortress", difficulty="easy")
    for other in others:
        lobby = await other.press(lobby, "Join")
    return await host.choose(lobby, f"Fewest moves in {minutes}") if minutes else lobby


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
        if request.method == "PATCH"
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
    await play(three, line[:-20])
    post = await room.tick(post)
    assert re.search(r"`█+░+ \d\d` three\n`░{10}  0` one", post.text)
    assert not re.search("[♣♦♥♠]", post.text)
    assert not post.files
    finish = await play(two, line)
    assert "#1 of 3" in finish.text
    podium = await room.tick(post)
    assert re.search(
        rf"two wins!\*\*\n🥇 two · {len(line)} moves · 2 s\n🥈 three · \d+ home\n🥉 one",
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
    assert re.findall("[🥇🥈🥉]", podium.text) == ["🥇", "🥇", "🥉"]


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
    assert (await visitor.press(copy, "Leave", "My board")).files
    assert "gave up" not in (await room.tick(lobby)).text
    late = Person(room, room.env.create_user("late"), None)
    assert "already started" in (await late.slash("join", code=code)).text


async def test_the_next_in_line_becomes_host_and_the_last_to_leave_closes_it(one, two, three):
    lobby = await one.press(await lobby_of(one, two, three), "Leave")
    assert "1. two (host)" in lobby.text
    assert "Starts" in (await two.press(lobby, "Start")).text
    assert "abandoned" in (await one.press(await lobby_of(one), "Leave")).text


async def test_twenty_fit_with_the_longest_names_and_no_more(room):
    host, *others = (room.join(f"{n:02}" + "*" * 30) for n in range(21))
    lobby = await lobby_of(host, *others[:19])
    assert "full" in (await others[19].press(lobby, "Join")).text
    post = await host.press(lobby, "Start")
    await room.tick(seconds=5)
    await play(host, (await host.par_line()).split())
    assert (await room.tick(post)).text.count("🥈") == 19


async def test_lobbies_and_races_end_by_themselves(room, one, two):
    lobby = await lobby_of(one)
    unplayed, _ = await race_of(one, two)
    left, line = await race_of(one, two)
    await play(two, line[:40])
    await room.tick(seconds=19 * 60)
    assert "Go!" in (await room.tick(left)).text
    await room.tick(seconds=60)
    assert "abandoned" in (await room.tick(lobby)).text
    assert "abandoned" in room.see(unplayed.handle).text
    assert "🥇 two" in room.see(left.handle).text
