"""Streaks, personal bests and badges, on a daily's finish and in a player's stats."""

from datetime import date

from winery.bot.display import markup
from winery.data.modes.daily import DAILIES
from winery.data.players.achievements import MilestoneKind
from winery.play.calendar.days import Period
from winery.play.modes.daily.mode import DailyFinish, DailyStats
from winery.play.players.achievements import BADGES, badge_for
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


def streak_line(days: int) -> str:
    return "🔥 " + tr("{count}-day streak", count=days) if days else ""


def finish_lines(finish: DailyFinish) -> list[str]:
    """Return the bests that a result set, a badge on the day that earns it, and the streak."""
    bests = [_BESTS[one] for one in finish.feats if one in _BESTS]
    earned = (metal for metal, days in BADGES.items() if days == finish.days_this_month)
    return [
        "⭐ " + tr("Personal best: {bests}", bests=all_of(bests)) if bests else "",
        *(f"🏅 {say(_BADGE_EARNED[metal])}" for metal in earned),
        streak_line(finish.streak),
    ]


def stats_lines(stats: DailyStats) -> list[str]:
    if not (stats.played or stats.streak.best):
        return []
    won, streak = sum(wins.games for wins in stats.wins.values()), stats.streak
    lines = [
        markup.dotted(
            tr("**Dailies**"),
            tr("won {won} of {played}", won=won, played=stats.played),
            tr_count("best streak {count} day", "best streak {count} days", streak.best),
        )
    ]
    if streak.has_saved_day:
        lines.append("-# " + tr("Your streak will survive one missed day."))
    for daily in DAILIES.values():
        if (best := stats.wins.get(daily.id)) and best.moves:
            figures = markup.dotted(
                markup.points(best.points), markup.moves(best.moves), markup.duration(best.seconds)
            )
            # Translators: personal bests. {daily} is Winery, Fortress or your word for "Gentle".
            lines.append("-# " + tr("{daily} bests: {figures}", daily=daily.name, figures=figures))
    badges = ((badge_for(days), month) for month, days in stats.months.items())
    if earned := [_badge_of_month(metal, month) for metal, month in badges if metal]:
        lines.append(markup.dotted(tr("**Badges**"), ", ".join(earned[: -_BADGES_SHOWN - 1 : -1])))
    return lines + _next_badge(stats)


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
    played = stats.months[first]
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
