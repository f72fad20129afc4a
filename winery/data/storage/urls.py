"""Parsing a database URL. No error message from here shows the password."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote, unquote

from winery.engine.errors import Refusal

ENCODING_HELP = (
    "Percent-encode the password: write # as %23, / as %2F, ? as %3F, @ as %40, % as %25, "
    "[ as %5B and ] as %5D."
)
UNREADABLE_URL = (
    f"The PostgreSQL URL cannot be read as postgresql://user:password@host/name. {ENCODING_HELP}"
)

# A driver's name in the scheme, as SQLAlchemy's users write it, is ignored.
_SQLITE = re.compile(r"sqlite(?:\+\w+)?:///(.+)", re.DOTALL)
_POSTGRESQL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<login>[^/@]*@)?(?P<address>[^?]*)\??(?P<query>.*)", re.DOTALL
)
_OPTION_ALIASES = {"ssl": "sslmode", "database": "dbname"}

_PATH_MISTAKES = {
    r"[\x00-\x1f]": "has a control character, which \\n or \\b becomes in double quotes; "
    "write it with forward slashes",
    r"\?": "has options after a ?, and Winery takes none; remove them",
    r"\$\{|(^|[/\\])\$\w|%[A-Za-z_]\w{2,}%": "has a variable that was not filled in; "
    "write the folder in full",
    r"^~|[/\\]~[/\\]": "has a ~ that stands for no home folder; write the folder in full",
}
if os.name != "nt":
    _PATH_MISTAKES[r"^/?[A-Za-z]:[/\\]|\\"] = (
        "is a Windows path, and this is not Windows; write one such as sqlite:////data/winery.db"
    )


def without_password(url: str) -> str:
    return re.sub(r"(://[^/:]*:).*@|(password=)[^&]*", lambda m: f"{m[1]}…@" if m[1] else m[2], url)


def sqlite_path(url: str) -> Path | None:
    """Return the SQLite file's path, or None for PostgreSQL. Raises `Refusal` for a bad URL."""
    if _POSTGRESQL.match(url):
        return None
    if not (found := _SQLITE.match(url)) or url.endswith(("///", ":memory:")):
        raise Refusal(
            "A database's URL must look like sqlite:///path/to/winery.db "
            "or postgresql://user:password@host/name."
        )
    path = os.path.expanduser(found[1])  # noqa: PTH111 - pathlib's raises for an unknown user.
    for pattern, mistake in _PATH_MISTAKES.items():
        # A database that is already there stays in use, whatever its name.
        if re.search(pattern, path) and not os.path.isfile(path):  # noqa: PTH113
            raise Refusal(f"The database's path {without_password(path)!r} {mistake}.")
    return Path(path)


def has_unencoded_password(url: str) -> bool:
    found = _POSTGRESQL.match(url)
    return bool(found and re.search(r":.*[#?\[\]]", found["login"] or ""))


def for_libpq(url: str, keywords: Collection[str]) -> str:
    """Rewrite the URL so that options not in libpq's `keywords` are sent as server settings.

    Raises `Refusal` where part of a password would be taken for a host, a name or an option.
    """
    found = _POSTGRESQL.match(url)
    before_last_at = url.partition("://")[2].rpartition("@")[0]
    if not found or ("@" in found["address"] and ":" in before_last_at):
        raise Refusal(UNREADABLE_URL)
    query, settings = {}, []
    for pair in filter(None, found["query"].split("&")):
        name, equals, value = pair.partition("=")
        if name == "ssl":
            value = {"true": "require", "false": "disable"}.get(value.lower(), value)
        name = _OPTION_ALIASES.get(name, unquote(name))
        if equals and name in keywords:
            query[name] = value
        elif equals and "@" not in pair:
            setting = re.sub(r"[\\ ]", r"\\\g<0>", f"{name}={unquote(value)}")
            settings.append(quote(f" -c {setting}"))
        else:
            raise Refusal(UNREADABLE_URL)
    if settings:
        query["options"] = query.get("options", "") + "".join(settings)
    options = "&".join(f"{name}={value}" for name, value in query.items())
    return f"postgresql://{found['login'] or ''}{found['address']}?{options}"
