"""Freecell Solver, called in-process through the library of Debian's freecell-solver-bin."""

import ctypes
from ctypes.util import find_library
from shutil import which

from winery.engine.notation.board_text import write_board
from winery.engine.position import Position

WINERY_FLAGS = (
    "-l lg --stacks-num 10 --freecells-num 2 --sequences-are-built-by alternate_color "
    "--sequence-move limited --empty-stacks-filled-by any"
)
LIBRARY = which("fc-solve") and find_library("freecell-solver")
"""Its presets come with the command, not with the library."""


class FreecellSolver:
    def __init__(self, flags: str) -> None:
        if not LIBRARY:
            raise SystemExit("This needs Freecell Solver: apt-get install freecell-solver-bin")
        self._library = ctypes.CDLL(LIBRARY)
        self._library.freecell_solver_user_alloc.restype = ctypes.c_void_p
        self._instance = ctypes.c_void_p(self._library.freecell_solver_user_alloc())
        words = [word.encode() for word in flags.split()]
        error, last = ctypes.c_char_p(), ctypes.c_int()
        status = self._library.freecell_solver_user_cmd_line_parse_args(
            *(self._instance, len(words), (ctypes.c_char_p * len(words))(*words), 0),
            *((ctypes.c_char_p * 1)(), None, None, ctypes.byref(error), ctypes.byref(last)),
        )
        if status:
            raise ValueError(f"Freecell Solver refused its flags: {error.value!r}")

    @staticmethod
    def prepare(position: Position) -> bytes:
        return write_board(position).encode()

    def solves(self, board: bytes) -> bool:
        status = self._library.freecell_solver_user_solve_board(self._instance, board)
        self._library.freecell_solver_user_recycle(self._instance)
        return bool(status == 0)
