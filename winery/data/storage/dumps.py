"""A SQLite database as compressed SQL, which takes a small part of the file's room."""

import lzma
import sqlite3
from itertools import islice
from pathlib import Path

_PRESET = 2
"""It needs 17 MB of memory, and its window holds a whole day's games."""
_STATEMENTS_A_WRITE = 500


def write_dump(source: sqlite3.Connection, target: Path) -> None:
    """Write the database as it is at one moment, then check that the file reads back."""
    source.execute("BEGIN")
    statements = source.iterdump()
    with lzma.open(target, "wb", preset=_PRESET) as file:
        while batch := list(islice(statements, _STATEMENTS_A_WRITE)):
            file.write("".join(f"{statement}\n" for statement in batch).encode())
    source.rollback()
    with lzma.open(target) as file:
        while file.read(2**20):
            pass


def load_dump(dump: Path, target: sqlite3.Connection) -> None:
    target.isolation_level = None  # The dump begins and commits its own transaction.
    statement = ""
    with lzma.open(dump, "rt", encoding="utf-8", newline="") as file:
        for line in file:
            if sqlite3.complete_statement(statement := statement + line):
                target.execute(statement)
                statement = ""
