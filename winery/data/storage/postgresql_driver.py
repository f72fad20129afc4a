"""Connecting to PostgreSQL through libpq, as psql does."""

import asyncio
import os
import re
import ssl
import time
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from winery.engine.errors import Refusal

ENCODING_HELP = (
    "Percent-encode the password: write # as %23, / as %2F, ? as %3F, @ as %40, % as %25, "
    "[ as %5B and ] as %5D."
)
UNREADABLE_URL = (
    "The PostgreSQL URL cannot be read as postgresql://user:password@host/name. Give only options "
    f"that psql takes, such as ?sslmode=require in place of ?ssl=require. {ENCODING_HELP}"
)
_STRAY_AT = re.compile(r"(?=.*:.*@)(?:[^/@]*@)?+[^?]*@", re.DOTALL)
"""Matches where libpq would take a part of the password for the host or the database's name."""
_CONNECT_TIMEOUT = 10
"""Seconds to wait for a server to answer, or to come back from a restart."""


def read_url(url: str) -> dict[str, Any]:
    """Return the URL as libpq's parameters. libpq's errors quote the password, so none is shown."""
    address = url.partition("://")[2]
    try:
        parameters = conninfo_to_dict(f"postgresql://{address}")
    except (psycopg.Error, ValueError):
        raise Refusal(UNREADABLE_URL) from None
    if _STRAY_AT.match(address) or not re.fullmatch(r"[0-9,]*", str(parameters.get("port", ""))):
        raise Refusal(UNREADABLE_URL)
    return parameters


class Connector:
    def __init__(self, url: str) -> None:
        self._parameters = read_url(url)
        self._parameters["client_encoding"] = "UTF8"  # In SQL_ASCII, text would come as bytes.
        is_unencoded = re.match(r"[^/]*//[^/@]*:[^/@]*[#?\[\]][^/@]*@", url)
        self._advice = f" {ENCODING_HELP}" if is_unencoded else ""
        self._has_answered = False
        if "PGCONNECT_TIMEOUT" not in os.environ:
            self._parameters.setdefault("connect_timeout", _CONNECT_TIMEOUT)
        if self._parameters.get("sslrootcert", os.environ.get("PGSSLROOTCERT")) == "system":
            _locate_system_certificates()

    async def connect(self) -> psycopg.AsyncConnection[Any]:
        """Connect, and keep trying if the server has answered before, as it may be restarting."""
        deadline = time.monotonic() + _CONNECT_TIMEOUT
        while True:
            try:
                # Prepared statements are off, as they do not work through a transaction pooler.
                connection = await psycopg.AsyncConnection.connect(
                    **self._parameters, prepare_threshold=None
                )
            except psycopg.Error as error:
                if not self._has_answered or time.monotonic() > deadline:
                    cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
                    raise ConnectionError(f"{cause}.{self._advice}") from None
                await asyncio.sleep(0.2)
            else:
                self._has_answered = True
                return connection


def _locate_system_certificates() -> None:
    """Point the OpenSSL that is bundled with psycopg at the system's certificates."""
    paths = ssl.get_default_verify_paths()
    for variable, path in ("SSL_CERT_FILE", paths.cafile), ("SSL_CERT_DIR", paths.capath):
        if path:
            os.environ.setdefault(variable, path)
