"""A program that uses Winery as commit 6020519 offered it. Never bring it up to date."""

import asyncio

from winery.engine.board_readings import board_readings
from winery.engine.board_text import read_board, write_board
from winery.engine.dead_ends import is_dead_end
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History, write_turns
from winery.engine.lessons import LESSONS, judge
from winery.engine.likeness import footprint, same_cards
from winery.engine.move_text import Step, read_steps, write_moves
from winery.engine.pace import moves_lost
from winery.engine.reasons import reason
from winery.engine.rules import FORTRESS, WINERY, find_rules
from winery.engine.shortcuts import shortcuts
from winery.engine.taps import all_choices, landing
from winery.engine.text import counted, listed
from winery.engine.typed import play_line
from winery.engine.words import describe_move
from winery.render.board import Scene, draw_board
from winery.solver.answers import Verdict
from winery.solver.client import Solver


def engine():
    history = play_line(History(deal(WINERY, 1)), "8d 2h 8s>cell 7s", autoplay=True)
    position = history.position
    print(write_turns(history.turns), is_dead_end(position), len(shortcuts(history)))
    print(
        [(describe_move(position, m), landing(position, m.to).name) for m in all_choices(position)]
    )
    print(read_board(write_board(position)) == position, same_cards(history.start, position))
    print(footprint(history.start) == footprint(deal(find_rules("Winery"), 1)))
    print([one.position.rules.id for one in board_readings(write_board(history.start))])
    print([isinstance(step, Step) for step in read_steps("8d>9c 2h")])
    print(counted(2, "move"), listed(["a", "b", "c"], "or"))
    lesson = next(iter(LESSONS.values()))
    tried = History(lesson.position).play(all_choices(lesson.position)[0], autoplay=False)
    print(judge(lesson, tried)[0].name)
    print(draw_board(Scene.of(history, four_colour=True, keys=True))[1:4])
    try:
        play_line(history, "jd", autoplay=True)
    except Refusal as refusal:
        print(refusal)


async def solver():
    start = deal(FORTRESS, 3)
    with Solver() as asked:
        solution = await asked.appraise(start)
        print(solution.verdict is Verdict.WINNABLE, len(solution.line), solution.proved_shortest)
        print(await asked.glance(deal(FORTRESS, 1), 1), bool(reason(start, solution.line)))
        won = play_line(History(start), write_moves(solution.line), autoplay=True)
        print(await asked.find_detours(won, solution.line, 1))
        print(moves_lost(start, solution.line, solution.line))


engine()
asyncio.run(solver())
