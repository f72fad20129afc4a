"""Streaks, personal bests and badges, on a daily's finish and in a player's stats."""

from datetime import date

from winery.bot.display import markup
from winery.bot.modes.daily import parts
from winery.data.modes.daily import DAILIES, Daily
from winery.data.players.achievements import MilestoneKind
from winery.play.calendar.days import Period
from winery.play.modes.daily.mode import DailyStats
from winery.play.players.achievements import BADGES, Badge, Bests, bests
from winery.words import all_of, say, tr, tr_count, tr_in, written_date

_BADGES_SHOWN = 4
_BESTS = {
    MilestoneKind.MOST_POINTS: tr_in("personal best", "most points"),
    MilestoneKind.FEWEST_MOVES: tr_in("personal best", "fewest moves"),
    MilestoneKind.FASTEST: tr_in("personal best", "fastest"),
}
_BADGE_EARNED = {
    "gold": tr("You have this month's gold badge."),
    "silver": tr("You have this month's silver badge."),
    "bronze": tr("You have this month's bronze badge."),
}


def streak_line(days: int) -> str | None:
    return "🔥 " + tr_count("{count}-day streak", "{count}-day streak", days) if days else None


def bests_beaten_line(beaten: tuple[MilestoneKind, ...]) -> str | None:
    if not beaten:
        return None
    return "⭐ " + tr("Personal best: {bests}", bests=all_of(_BESTS[one] for one in beaten))


def new_badge_line(badge: Badge | None) -> str | None:
    """Return a line for a badge, but only on the day that earns it."""
    if not (badge and badge.metal and badge.days in BADGES.values()):
        return None
    return f"🏅 {say(_BADGE_EARNED[badge.metal])}"


def stats_lines(stats: DailyStats) -> list[str]:
    if not (stats.played or stats.streak.best):
        return []
    won, streak = sum(result.won for result in stats.results), stats.streak
    lines = [
        markup.dotted(
            tr("**Dailies**"),
            tr("won {won} of {played}", won=won, played=stats.played),
            tr_count("best streak {count} day", "best streak {count} days", streak.best),
        )
    ]
    if streak.has_saved_day:
        lines.append("-# " + tr("Your streak will survive one missed day."))
    lines += [
        _bests_line(one, best) for one in DAILIES.values() if (best := bests(stats.results, one.id))
    ]
    if earned := [_badge_of_month(one.metal, one.month) for one in stats.badges if one.metal]:
        lines.append(markup.dotted(tr("**Badges**"), ", ".join(earned[: -_BADGES_SHOWN - 1 : -1])))
    return lines + _next_badge(stats)


def _bests_line(daily: Daily, best: Bests) -> str:
    figures = markup.dotted(
        parts.points(best.points), markup.moves(best.moves), markup.duration(best.seconds)
    )
    # Translators: personal bests. {daily} is Winery, Fortress or your word for "Gentle".
    return "-# " + tr("{daily} bests: {figures}", daily=daily.name, figures=figures)


def _badge_of_month(metal: str, first_day: date) -> str:
    month = written_date(first_day, "MMMM")
    return {
        "gold": tr("gold for {month}", month=month),
        "silver": tr("silver for {month}", month=month),
        "bronze": tr("bronze for {month}", month=month),
    }[metal]


def _next_badge(stats: DailyStats) -> list[str]:
    """Say what the next badge takes, if the month has enough days left to earn it."""
    first, last = Period.MONTH.span(stats.today)
    played = next((badge.days for badge in stats.badges if badge.month == first), 0)
    ahead = [(days - played, metal) for metal, days in BADGES.items() if days > played]
    if not ahead or min(ahead)[0] > (last - stats.today).days + 1:
        return []
    more, metal = min(ahead)
    sentences = {
        "gold": tr_count(
            "Play on {count} more day this month for a gold badge.",
            "Play on {count} more days this month for a gold badge.",
            more,
        ),
        "silver": tr_count(
            "Play on {count} more day this month for a silver badge.",
            "Play on {count} more days this month for a silver badge.",
            more,
        ),
        "bronze": tr_count(
            "Play on {count} more day this month for a bronze badge.",
            "Play on {count} more days this month for a bronze badge.",
            more,
        ),
    }
    return [f"-# {sentences[metal]}"]
