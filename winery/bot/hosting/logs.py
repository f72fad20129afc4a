"""Logging that never shows a secret."""

import logging
import re
from textwrap import shorten

from winery.bot.hosting.config import Settings
from winery.bot.pages.help import RECENT_ERRORS

_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")
_PASSWORD_IN_URL = re.compile(r"(://[^/:@\s]*:)[^@\s]+(?=@)")
_HARMLESS_WARNINGS = ("Guilds intent seems to be disabled", "voice will NOT be supported")


class _RedactingFormatter(logging.Formatter):
    def __init__(self, token: str, layout: str) -> None:
        super().__init__(layout, "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        if self._token:
            line = line.replace(self._token, "[token]")
        return _PASSWORD_IN_URL.sub(r"\1[password]", _TOKEN_IN_URL.sub(r"\1[token]", line))


class _RememberErrors(logging.Handler):
    """Keeps the first line of each error for the Host screen."""

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record).partition("\n")[0]
        RECENT_ERRORS.append((record.created, shorten(line, 300, placeholder="…")))


def start_logging(settings: Settings) -> None:
    """Log to the console. Libraries log only from warnings up, as their debug lines hold tokens."""
    token = settings.discord_token.get_secret_value()
    handler, errors = logging.StreamHandler(), _RememberErrors(logging.ERROR)
    handler.setFormatter(_RedactingFormatter(token, "%(asctime)s %(levelname)-7s %(message)s"))
    errors.setFormatter(_RedactingFormatter(token, "%(message)s"))
    handler.addFilter(lambda record: not any(s in str(record.msg) for s in _HARMLESS_WARNINGS))
    logging.basicConfig(level=logging.WARNING, handlers=[handler, errors], force=True)
    logging.getLogger("winery").setLevel(settings.winery_log_level.upper())
