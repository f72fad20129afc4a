import json
import os
import signal

from tests.loopback.people import Person
from tests.loopback.process import until
from tests.players import losing_game
from winery.engine.history import History
from winery.engine.lessons import lessons_for, solution
from winery.engine.notation.descriptions import describe_position, describe_target
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import WINERY


async def thumb(person, board, history, line, *, autoplay=True):
    """Play by the keypad alone."""
    for move in line:
        board = await person.press(board, str(move.card))
        wanted = describe_target(history.position, move)
        if wanted != describe_target(history.position, history.choices(move.card)[0]):
            board = await person.press(board, f"{wanted} instead")
        history = history.play(move, autoplay=autoplay)
    return board


async def test_from_the_first_command_through_the_lessons_to_a_win(one, solver):
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        first = await one.slash("new")
        assert (first.private, first.rows[-1][:2]) == (True, ["Learn", "Coach me"])
        board = await one.press(first, "Learn")
        for lesson in lessons_for(WINERY):
            assert board.alt == describe_position(lesson.position)
            done = await thumb(
                one, board, History(lesson.position), solution(lesson), autoplay=lesson.autoplay
            )
            board = await one.press(done, done.rows[0][0])
        assert done.rows[0][0] == "Play a game"
        assert board.text.splitlines()[1].endswith(" · level 1")
        assert board.alt != first.alt
        puzzle = await one.slash("puzzle")
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    assert puzzle.text.splitlines()[1].endswith(" home in 3 taps**")
    await one.press(board, "More")
    won = await one.play_par()
    assert (await one.press(won, "Harder deal")).text.splitlines()[1].endswith(" · level 2")


async def test_every_button_of_help_leads_somewhere(one):
    screen = await one.slash("help")
    assert len(screen.text.splitlines()) <= 6
    for label in screen.enabled:
        answer = await one.press(await one.slash("help"), label)
        assert getattr(answer, "modal", None) or answer.enabled, label


async def test_answer_and_skip_act_at_once_when_there_is_no_count_to_lose(one):
    board = await one.slash("puzzle")
    assert "Show it" not in (await one.press(board, "Answer")).enabled
    await one.press(await one.slash("show"), "More", "Skip")
    (file,) = (await one.slash("mydata")).files.values()
    games = sorted((game["status"], game["assisted"]) for game in json.loads(file)["games"])
    assert games == [("given-up", True), ("playing", False)]


async def test_the_days_puzzle_warns_before_its_answer_and_is_shared_without_a_card(one):
    board = await one.press(await one.slash("puzzle"), "Today's puzzle")
    assert (await one.press(board, "Answer")).rows == [["Keep playing", "Show it"]]
    solved = await one.play_par()
    shared = await one.press(solved, "Share")
    assert not shared.private
    assert shared.text.splitlines() == [
        "**Puzzle for 2 Mar** · one",
        "🧩 Solved in 3 taps",
        "0 s · first try · 🔥 1-day streak",
    ]


async def test_a_puzzles_buttons_keep_their_names_under_more_and_under_a_refusal(one):
    await one.slash("puzzle")
    board = await one.slash("move", moves=(await one.par_line()).split()[0])
    assert (await one.press(board, "More")).rows[-3] == ["Retry", "Skip"]
    await one.slash("undo")
    await one.play_par()
    assert (await one.slash("undo")).rows == [["Next puzzle"]]


async def test_the_coach_never_holds_up_a_redraw(discord, connected, solver):
    one, (before, slip, _) = Person(discord, 1), losing_game()
    await one.press(await one.slash("new", game="fortress"), "Coach me")
    await one.slash("new", game="fortress", deal=3)
    await one.slash("move", moves=write_moves(turn[0] for turn in before.turns))
    await until(lambda: not solver.waiting)
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        board = await one.slash("move", moves=slip.code)
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    assert board.alt == describe_position(before.play(slip, autoplay=True).position)
    await until(lambda: "Take it back" in discord.messages[board.id].enabled)
    back = await one.press(discord.messages[board.id], "Take it back")
    assert back.alt == describe_position(before.position)
