"""Which of the solver's searches suit a game's rules."""

from dataclasses import replace
from functools import cache

from winery.engine.rules import Building, FaceDown, Rules


@cache
def is_plain(rules: Rules) -> bool:
    """Whether cards move singly, all face up, and rise from the ace. Every search suits these."""
    return rules.building is not Building.ALTERNATE_UP_OR_DOWN and rules == replace(
        rules,
        refills_cells=True,
        wraps=False,
        chooses_base=False,
        moves_runs=False,
        refills_with_kings=False,
        face_down=FaceDown.NONE,
        stock=0,
    )


def has_interchangeable_runs(rules: Rules) -> bool:
    """Whether `kernel/runs_search.py` suits the game, as it does Klondike and Martha."""
    return (
        rules.moves_runs
        and rules.building is Building.ALTERNATE_COLOURS
        and rules.refills
        and not (rules.cells or rules.wraps or rules.chooses_base)
        and (not rules.stock or (rules.refills_with_kings and rules.refills_with_runs))
    )


def has_easier_game(rules: Rules) -> bool:
    """Whether `kernel/easier_game.py` suits the game. Its states have room for ten piles."""
    builds_freely = rules.building is Building.ANY_SUIT and not rules.cells
    return builds_freely and is_plain(rules) and rules.piles <= 10


def can_prove_a_loss(rules: Rules) -> bool:
    """Whether the search tries every move. It does not if a stock seems to fill the cells."""
    return not (rules.stock and rules.cells and rules.refills_cells)


def kernel_parts(rules: Rules) -> tuple[str, ...]:
    """Name the parts of the kernel that are compiled for a game. `jobs` defines them."""
    if is_plain(rules):
        return ("search", "proof", "casual", "puzzles", *["easier game"] * has_easier_game(rules))
    search = "runs search" if has_interchangeable_runs(rules) else "extended search"
    return (search, "extended casual", *["extended puzzles"] * rules.is_open)
