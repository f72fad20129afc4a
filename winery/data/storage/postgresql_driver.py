"""Connecting to PostgreSQL through libpq, as psql does."""

import asyncio
import os
import re
import ssl
import time
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from winery.data.storage.connecting import (
    ENCODING_HELP,
    UNREADABLE_URL,
    for_libpq,
    has_unencoded_password,
)
from winery.engine.errors import Refusal

_CONNECT_TIMEOUT = 10
"""Seconds to wait for a server to answer, or to come back from a restart."""


def read_url(url: str) -> dict[str, Any]:
    """Return the URL as libpq's parameters. libpq's errors quote the password, so none is shown."""
    keywords = [option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()]
    try:
        parameters = conninfo_to_dict(for_libpq(url, keywords))
    except (psycopg.Error, ValueError):
        raise Refusal(UNREADABLE_URL) from None
    if not re.fullmatch(r"[0-9,]*", str(parameters.get("port", ""))):
        raise Refusal(UNREADABLE_URL)
    return parameters


class Connector:
    def __init__(self, url: str) -> None:
        self._parameters = read_url(url)
        self._parameters["client_encoding"] = "UTF8"  # In SQL_ASCII, text would come as bytes.
        self._advice = f" {ENCODING_HELP}" if has_unencoded_password(url) else ""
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
