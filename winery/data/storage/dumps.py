"""A SQLite database as compressed SQL, which is how the automatic backups are kept."""

import lzma
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from winery.data.storage.sqlite_files import read_only

_PRESET = 2
"""This xz level needs 17 MB of memory, and its window holds a whole day's games."""
_STATEMENTS_A_WRITE = 500
_XZ_SIGNATURE = b"\xfd7zXZ\0"
_LITERAL = """CASE
    WHEN typeof({0}) = 'text' AND instr(CAST({0} AS BLOB), x'00')
        THEN 'CAST(' || quote(CAST({0} AS BLOB)) || ' AS TEXT)'
    WHEN typeof({0}) = 'real' THEN replace(quote({0}), 'Inf', '9e999')
    ELSE quote({0}) END"""
"""A column's value as SQL. `quote` alone, which `iterdump` uses, ends text at a NUL and writes
infinity as a word that SQLite cannot read."""


def write_dump(path: Path, target: Path) -> None:
    """Write the database as it is at one moment, then check that the file reads back."""
    with read_only(path) as source, lzma.open(target, "wb", preset=_PRESET) as file:
        source.execute("BEGIN")
        statements = _statements(source)
        while batch := list(islice(statements, _STATEMENTS_A_WRITE)):
            file.write("".join(f"{statement};\n" for statement in batch).encode())
    if not reads_back(target):
        raise OSError("it does not read back")


def _statements(source: sqlite3.Connection) -> Iterator[str]:
    yield "BEGIN TRANSACTION"
    for kind, name, creation in source.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' "
        "ORDER BY type != 'table', rowid"  # The order of indexes can sway a query's plan.
    ).fetchall():
        yield creation
        if kind == "table":
            columns = source.execute("SELECT name FROM pragma_table_info(?)", [name])
            values = " || ',' || ".join(_LITERAL.format(_quoted(one)) for (one,) in columns)
            for (row,) in source.execute(f"SELECT CAST({values} AS BLOB) FROM {_quoted(name)}"):
                yield f"INSERT INTO {_quoted(name)} VALUES({_decoded(row)})"
    yield "COMMIT"


def _decoded(row: bytes) -> str:
    """Return a row's SQL. If it holds text that is not UTF-8, its strings are written in hex."""
    try:
        return row.decode()
    except UnicodeDecodeError:
        return re.sub(rb"X'\w*'|'((?:[^']|'')*)'", _in_hex, row).decode()


def _in_hex(literal: re.Match[bytes]) -> bytes:
    if literal[1] is None:
        return literal[0]
    return b"CAST(X'%s' AS TEXT)" % literal[1].replace(b"''", b"'").hex().encode()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def is_dump(file: Path) -> bool:
    with file.open("rb") as start:
        return start.read(len(_XZ_SIGNATURE)) == _XZ_SIGNATURE


def reads_back(dump: Path) -> bool:
    """Whether the file is complete and matches its checksum."""
    try:
        with lzma.open(dump) as file:
            while file.read(2**20):
                pass
    except (lzma.LZMAError, EOFError):
        return False
    return True


def load_dump(dump: Path, path: Path) -> None:
    if not reads_back(dump):
        raise sqlite3.DatabaseError("it is damaged (part of it is missing or changed)")
    target = sqlite3.connect(path, isolation_level=None)  # The dump has its own transaction.
    statement = ""
    with closing(target), lzma.open(dump, "rt", encoding="utf-8", newline="") as file:
        for line in file:
            if sqlite3.complete_statement(statement := statement + line):
                target.execute(statement)
                statement = ""
