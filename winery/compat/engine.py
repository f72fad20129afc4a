"""Released functions of `winery.engine` whose arguments have changed."""

from winery.engine.notation.board_lines import ParsedBoard
from winery.engine.notation.board_piles import Arrangement, possible_arrangements
from winery.engine.notation.move_text import TypedMove, name_move


def layouts(draft: ParsedBoard) -> list[list[Arrangement]]:
    return possible_arrangements(draft)


def name_step(step: TypedMove, number: int, total: int) -> str:
    return name_move(step.text, number, total)
