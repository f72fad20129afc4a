"""Host, in Help: how the bot is doing, for the owner of its application alone."""

from collections import deque
from contextlib import suppress

import psutil

from winery import __version__
from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.engine.errors import Refusal
from winery.play.runtime.upkeep import HostReport, host_report
from winery.words import number, tr, tr_count

RECENT_ERRORS: deque[tuple[float, str]] = deque(maxlen=5)
"""When each was logged, and its first line without secrets."""


def is_from_owner(request: Request) -> bool:
    """Whether the caller owns the bot's application, or the team that has it."""
    app = request.interaction.client.application
    return bool(app) and request.caller.id == (app.team.owner_id if app.team else app.owner.id)


@control(Act.HOST)
async def show(request: Request) -> Screen:
    if not is_from_owner(request):
        raise Refusal(tr("Only the owner of this bot's application can see that."))
    report = await host_report(request.services)
    facts = [
        f"## Winery {__version__}",
        tr("**Started** {when}", when=_ago(psutil.Process().create_time())),
        tr("**Memory** {megabytes} MB", megabytes=number(_memory() / 10**6)),
        _backup_line(report),
        markup.dotted(
            tr_count(
                "**This week** {count} player", "**This week** {count} players", report.players
            ),
            tr_count("{count} game", "{count} games", report.games),
        ),
    ]
    if report.file:
        facts.append("-# " + tr("Games are kept in {file}.", file=markup.escape(str(report.file))))
    errors = [f"-# {_ago(when)} {markup.escape(line)}" for when, line in reversed(RECENT_ERRORS)]
    heading = tr("**Recent errors**") if errors else tr("No errors since the start.")
    buttons = rows(
        Control(Act.HOST).button(tr("Refresh")),
        Control(Act.COMMAND, detail="help").button(tr("Help")),
    )
    return Screen(["\n".join(facts), "\n".join([heading, *errors]), *buttons], Where.ASIDE)


def _backup_line(report: HostReport) -> str:
    if report.last_backup:
        return tr("**Last backup** {when}", when=_ago(report.last_backup.timestamp()))
    if report.file:
        return tr("**No backup yet.**")
    return tr("**Backups** of PostgreSQL are up to you or your provider.")


def _ago(timestamp: float) -> str:
    return f"<t:{timestamp:.0f}:R>"


def _memory() -> int:
    """Return the bytes that this process and the solver's worker hold."""
    total, bot = 0, psutil.Process()
    for process in (bot, *bot.children()):
        with suppress(psutil.NoSuchProcess):  # An idle worker may end at any moment.
            total += process.memory_info().rss
    return total
