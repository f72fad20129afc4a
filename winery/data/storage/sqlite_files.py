"""A SQLite file on disk: reading, checking and locking it, and dumping it as compressed SQL."""

import lzma
import os
import re
import sqlite3
import stat
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

import sqlalchemy as sa

from winery.data.storage.migrate import revision_of
from winery.engine.errors import Refusal

LOGS = ("-journal", "-shm", "-wal")
"""What SQLite adds to a database's name for the files that belong with it."""


class InUse(Refusal):
    """Another process has the database, which may pass, as when it is still stopping."""


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


@contextmanager
def read_only_connection(path: Path) -> Iterator[sa.Connection]:
    """Open the file read-only, as a SQLAlchemy connection."""
    with (
        read_only(path) as file,
        sa.create_engine("sqlite://", creator=lambda: file).connect() as connection,
    ):
        yield connection


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def with_logs(path: Path) -> list[Path]:
    """Return the database file and its journal, shared-memory and WAL files, if they exist."""
    return [file for ending in ("", *LOGS) if (file := Path(f"{path}{ending}")).exists()]


def stored_revision(path: Path) -> str | None:
    """Return the file's schema revision, if it has one, without creating or changing the file."""
    if not size_of(path):  # Opening an empty file would delete the -wal beside it.
        return None
    with read_only_connection(path) as connection:
        return revision_of(connection)


def integrity_problem(path: Path) -> str | None:
    """Say in a few words how the file is damaged, if it is."""
    if not size_of(path):
        return None
    try:
        with read_only(path) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return str(error)
    # SQLite reads the missing end of a page as zeros, unless the log holds that page.
    if size_of(path) % page_size and not size_of(Path(f"{path}-wal")):
        return "its end is missing"
    return None if verdict == "ok" else "it fails SQLite's integrity check"


def lock_file(path: Path) -> Path:
    return Path(f"{path.resolve()}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other bots and restores away from the database, until the block or the process ends.

    The lock is a transaction on an empty SQLite file, which works on every system.
    """
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(lock_file(path), timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InUse(f"Another Winery is using {path}; stop it first.") from None
        yield


def make_private(files: Iterable[Path]) -> None:
    """Let only the owner use the files, where the system allows. A folder like /tmp is skipped."""
    for file in files:
        with suppress(OSError):
            if not (mode := file.stat().st_mode) & stat.S_ISVTX:
                file.chmod(mode & 0o700)


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Give a file to write, which takes the target's name once it is complete and on disk."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.part")
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)  # In a container, a killed process had this same id.
    partial.touch(0o600)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file)
        partial.replace(target)
    finally:
        delete(with_logs(partial))


def delete(files: Iterable[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)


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


def write_dump(source: sqlite3.Connection, target: Path) -> None:
    """Write the database as it is at one moment, then check that the file reads back."""
    source.execute("BEGIN")
    statements = _statements(source)
    with lzma.open(target, "wb", preset=_PRESET) as file:
        while batch := list(islice(statements, _STATEMENTS_A_WRITE)):
            file.write("".join(f"{statement};\n" for statement in batch).encode())
    source.rollback()
    if not reads_back(target):
        raise OSError("it does not read back")


def _statements(source: sqlite3.Connection) -> Iterator[str]:
    yield "BEGIN TRANSACTION"
    for kind, name, creation in source.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' "
        "ORDER BY type != 'table', name"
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


def load_dump(dump: Path, target: sqlite3.Connection) -> None:
    target.isolation_level = None  # The dump begins and commits its own transaction.
    statement = ""
    with lzma.open(dump, "rt", encoding="utf-8", newline="") as file:
        for line in file:
            if sqlite3.complete_statement(statement := statement + line):
                target.execute(statement)
                statement = ""
