"""What the day's post says. It names no card, no move, and nobody for losing."""

from typing import NamedTuple

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.leaderboard import entry_line, leaderboard_button
from winery.bot.modes.race.post_parts import race_night_button
from winery.data.playing.dailies import DAILIES, GENTLE_DAILY, MAIN_DAILIES, Daily, Result
from winery.data.playing.milestones import Milestone, MilestoneKind
from winery.engine.text import counted
from winery.play.calendar.days import DAY
from winery.play.modes.daily.scoring import day_score
from winery.play.players.badges_and_bests import Badge
from winery.play.server.day_post import Recap, top_of_board

_PODIUM = 3
_ROOM = 3700
"""Of Discord's 4,000 characters. The rest is for each list's count of those left out."""

_CELEBRATIONS = {
    MilestoneKind.FIRST_WIN: "{name} won a daily for the first time!",
    MilestoneKind.FIRST_UNASSISTED_WIN: "{name} won a {daily} daily unaided for the first time!",
    MilestoneKind.STREAK: "{name} has kept a streak for {amount} days!",
    MilestoneKind.BADGE: "{name} earned this month's {metal} badge!",
    MilestoneKind.FEWEST_MOVES: "{name} set a personal best: the {daily} daily in {amount} moves!",
    MilestoneKind.MOST_POINTS: "{name} set a personal best: {amount} points in the {daily} daily!",
    MilestoneKind.FASTEST: "{name} set a personal best: the {daily} daily in {time}!",
}


class _NameList(NamedTuple):
    """A line that is shortened if the post would be too long."""

    before: str
    names: list[str]
    after: str = ""


_Line = str | _NameList


def recap_screen(recap: Recap) -> Screen:
    today = recap.day + DAY
    lines: list[_Line] = [f"## 🍷 {today:%A} {today.day} {today:%b}"]
    if recap.celebrated:
        lines.append(_celebration(*recap.celebrated))
    if yesterday := _yesterday(recap):
        lines += [f"### The dailies of {recap.day.day} {recap.day:%b}", *yesterday]
    lines += ["### Today", *(_today(recap) or ["Nobody has finished yet. Be the first!"])]
    if recap.streak:
        lines.append(f"🔥 Server streak: {counted(recap.streak, 'day')}")
    dailies = (
        Control(Act.DAILY, detail=daily.id).button(
            daily.name, ButtonStyle.success if daily == GENTLE_DAILY else ButtonStyle.secondary
        )
        for daily in (GENTLE_DAILY, *MAIN_DAILIES)
    )
    more = (
        Control(Act.DAILY_PUZZLE).button("Puzzle"),
        leaderboard_button(None, "week"),
        Control(Act.COMMAND, detail="learn").button("Learn"),
        *([race_night_button()] if recap.has_race_night else []),
    )
    return Screen(
        [_within_the_limit(lines), *rows(*dailies), *rows(*more)],
        Where.PUBLIC,
        Follows(recap.post_id, recap.revision),
    )


def _celebration(name: str, milestone: Milestone) -> str:
    daily = DAILIES.get(milestone.rules)
    return "🎉 " + _CELEBRATIONS[MilestoneKind(milestone.kind)].format(
        name=f"**{markup.name(name)}**",
        daily=daily.name if daily else "",
        amount=milestone.amount,
        metal=Badge(milestone.day, milestone.amount).metal,
        time=markup.duration(milestone.amount),
    )


def _yesterday(recap: Recap) -> list[_Line]:
    lines: list[_Line] = []
    for daily in DAILIES.values():
        if not (page := top_of_board(recap.took_part, daily)).players:
            continue
        podium = [entry for entry in page.entries[:_PODIUM] if entry.has_won]
        lines += [f"**{daily.name}** · {page.players} played", *map(entry_line, podium)]
        placed = {entry.player_id for entry in podium}
        rest = [one for one in _wins(recap.took_part, daily) if one[1].player_id not in placed]
        rest.sort(key=lambda one: -day_score(one[1]))
        if rest:
            lines.append(_NameList("-# Also won: ", [_winner(*one) for one in rest]))
    return lines + _solvers(recap.solved[recap.day])


def _today(recap: Recap) -> list[_Line]:
    lines: list[_Line] = []
    for daily in DAILIES.values():
        winners = [_winner(*one) for one in _wins(recap.finished, daily)]
        others = sum(result.rules == daily.id for _, result in recap.finished) - len(winners)
        if winners:
            after = f" · {others} more played" if others else ""
            lines.append(_NameList(f"**{daily.name}** · ", winners, after))
        elif others:
            lines.append(f"**{daily.name}** · {others} played")
    return lines + _solvers(recap.solved[recap.day + DAY])


def _wins(results: list[tuple[str, Result]], daily: Daily) -> list[tuple[str, Result]]:
    return [(name, result) for name, result in results if result.won and result.rules == daily.id]


def _winner(name: str, result: Result) -> str:
    return f"{markup.name(name)} ({'assisted' if result.assisted else f'{result.moves} moves'})"


def _solvers(solved: list[tuple[str, bool]]) -> list[_Line]:
    names = [markup.name(name) + " (assisted)" * assisted for name, assisted in solved]
    return [_NameList("**Puzzle** · ", names)] if names else []


def _within_the_limit(lines: list[_Line]) -> str:
    """Short lists of names leave their room to the long ones."""
    lists = sorted(
        (one for one in lines if not isinstance(one, str)), key=lambda one: len(str(one))
    )
    room, written = _ROOM - sum(len(line) + 1 for line in lines if isinstance(line, str)), {}
    for index, one in enumerate(lists):
        names = markup.names_that_fit(one.names, room // (len(lists) - index))
        written[id(one)] = one.before + names + one.after
        room -= len(written[id(one)])
    return "\n".join(line if isinstance(line, str) else written[id(line)] for line in lines)
