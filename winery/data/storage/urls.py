"""Reading a database's URL, with no refusal that shows its password."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote, unquote

from winery.engine.errors import Refusal

ENCODE_IT = (
    "Percent-encode the password: write # as %23, / as %2F, ? as %3F, @ as %40, % as %25, "
    "[ as %5B and ] as %5D."
)
UNREADABLE = (
    f"The PostgreSQL URL cannot be read as postgresql://user:password@host/name. {ENCODE_IT}"
)

# A driver's name in the scheme, as SQLAlchemy's users write it, is ignored.
_SQLITE = re.compile(r"sqlite(?:\+\w+)?:///(.+)", re.DOTALL)
_POSTGRESQL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<login>[^/@]*@)?(?P<place>[^?]*)\??(?P<query>.*)", re.DOTALL
)
_OTHER_NAMES = {"ssl": "sslmode", "database": "dbname"}

_ODD_PATHS = {
    r"[\x00-\x1f]": "has a control character, which \\n or \\b becomes in double quotes; "
    "write it with forward slashes",
    r"\?": "has options after a ?, and Winery takes none; remove them",
    r"\$\{|(^|[/\\])\$\w|%[A-Za-z_]\w{2,}%": "has a variable that was not filled in; "
    "write the folder in full",
    r"^~|[/\\]~[/\\]": "has a ~ that stands for no home folder; write the folder in full",
}
if os.name != "nt":
    _ODD_PATHS[r"^/?[A-Za-z]:[/\\]|\\"] = (
        "is a Windows path, and this is not Windows; write one such as sqlite:////data/winery.db"
    )


def without_password(url: str) -> str:
    return re.sub(r"(://[^/:]*:).*@|(password=)[^&]*", lambda m: f"{m[1]}…@" if m[1] else m[2], url)


def sqlite_path(url: str) -> Path | None:
    """None for PostgreSQL. Raises `Refusal` for a URL that is neither, or that looks mistaken."""
    if _POSTGRESQL.match(url):
        return None
    if not (found := _SQLITE.match(url)) or url.endswith(("///", ":memory:")):
        raise Refusal(
            "A database's URL must look like sqlite:///path/to/winery.db "
            "or postgresql://user:password@host/name."
        )
    path = os.path.expanduser(found[1])  # noqa: PTH111 - pathlib's raises for an unknown user.
    for pattern, fault in _ODD_PATHS.items():
        # A database that is already there stays in use, whatever its name.
        if re.search(pattern, path) and not os.path.isfile(path):  # noqa: PTH113
            raise Refusal(f"The database's path {without_password(path)!r} {fault}.")
    return Path(path)


def has_unencoded_password(url: str) -> bool:
    found = _POSTGRESQL.match(url)
    return bool(found and re.search(r":.*[#?\[\]]", found["login"] or ""))


def for_libpq(url: str, keywords: Collection[str]) -> str:
    """The URL with only libpq's `keywords` in its query; any other is a setting for the server.

    Raises `Refusal` where part of a password would be taken for a host, a name or an option.
    """
    found = _POSTGRESQL.match(url)
    if not found or ("@" in found["place"] and ":" in url.partition("://")[2].rpartition("@")[0]):
        raise Refusal(UNREADABLE)
    query, settings = {}, []
    for pair in filter(None, found["query"].split("&")):
        name, equals, value = pair.partition("=")
        if name == "ssl":
            value = {"true": "require", "false": "disable"}.get(value.lower(), value)
        name = _OTHER_NAMES.get(name, unquote(name))
        if equals and name in keywords:
            query[name] = value
        elif equals and "@" not in pair:
            setting = re.sub(r"[\\ ]", r"\\\g<0>", f"{name}={unquote(value)}")
            settings.append(quote(f" -c {setting}"))
        else:
            raise Refusal(UNREADABLE)
    if settings:
        query["options"] = query.get("options", "") + "".join(settings)
    options = "&".join(f"{name}={value}" for name, value in query.items())
    return f"postgresql://{found['login'] or ''}{found['place']}?{options}"
