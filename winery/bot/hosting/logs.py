"""Logging that never shows a secret."""

import logging
import re

from winery.bot.hosting.config import Settings

_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")
_PASSWORD_IN_URL = re.compile(r"(://[^/:@\s]*:)[^@\s]+(?=@)")
_HARMLESS_WARNINGS = ("Guilds intent seems to be disabled", "voice will NOT be supported")


class _RedactingFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        if self._token:
            line = line.replace(self._token, "[token]")
        return _PASSWORD_IN_URL.sub(r"\1[password]", _TOKEN_IN_URL.sub(r"\1[token]", line))


def start_logging(settings: Settings) -> None:
    """Libraries log only warnings and errors, because discord.py's debug lines contain tokens."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(settings.discord_token.get_secret_value()))
    handler.addFilter(lambda record: not any(s in str(record.msg) for s in _HARMLESS_WARNINGS))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("winery").setLevel(settings.winery_log_level.upper())
