"""A server's post for the day: what it says, sending it and keeping it up to date.

It names no card, no move, and nobody for losing.
"""

from collections.abc import Callable
from heapq import nlargest
from typing import NamedTuple, TypeVar

import discord
from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.parts import entry_line, leaderboard_button
from winery.bot.modes.race.post import race_night_button
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_in_chosen_channel, post_notice
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, MAIN_DAILIES, Daily, Result
from winery.data.players.achievements import Milestone, MilestoneKind
from winery.play import posts
from winery.play.calendar.days import DAY
from winery.play.modes.daily.scoring import Entry, day_score
from winery.play.players.achievements import Badge
from winery.play.ranks import ranked
from winery.play.runtime.services import Services
from winery.play.server.day_post import (
    DayPost,
    PingRole,
    PostDay,
    current_day_post,
    record_posted,
    record_refusal,
)
from winery.words import language_for, say, speaking, tr, tr_count, written_date

_ROOM = 3700
"""Discord allows 4,000 characters. The rest are for each list's count of those left out."""


class _NameList(NamedTuple):
    """A line that is shortened if the post would be too long."""

    before: str
    names: list[str]
    after: str = ""


_Line = str | _NameList
_Detail = TypeVar("_Detail")


def _screen(day_post: DayPost) -> Screen:
    lines: list[_Line] = ["## 🍷 " + written_date(day_post.today, "EEEE d MMM")]
    if day_post.celebrated:
        lines.append("🎉 " + _celebration(*day_post.celebrated))
    if yesterday := _yesterday(day_post):
        heading = tr("The dailies of {day}", day=written_date(day_post.today - DAY, "d MMM"))
        lines += [f"### {heading}", *yesterday]
    if (today := _today(day_post)) or not day_post.has_closed:
        lines += ["### " + tr("Today"), *(today or [tr("Nobody has finished yet. Be the first!")])]
    if day_post.streak:
        streak = tr_count(
            "Server streak: {count} day", "Server streak: {count} days", day_post.streak
        )
        lines.append(f"🔥 {streak}")
    dailies = (
        Control(Act.DAILY, detail=daily.id).button(
            daily.name, ButtonStyle.success if daily == GENTLE_DAILY else ButtonStyle.secondary
        )
        for daily in (GENTLE_DAILY, *MAIN_DAILIES)
    )
    more = (
        Control(Act.DAILY_PUZZLE).button(tr("Puzzle")),
        leaderboard_button(None, "week"),
        Control(Act.COMMAND, detail="learn").button(tr("Learn")),
        *([race_night_button()] if day_post.has_race_night else []),
    )
    return Screen(
        [_within_the_limit(lines), *rows(*dailies), *rows(*more)],
        Where.PUBLIC,
        Follows(day_post.post.id, day_post.post.revision),
    )


def _celebration(player: str, milestone: Milestone) -> str:
    name, amount = f"**{markup.name(player)}**", milestone.amount
    game = DAILIES[milestone.daily].name if milestone.daily in DAILIES else ""
    match MilestoneKind(milestone.kind):
        case MilestoneKind.FIRST_WIN:
            return tr("{name} won a daily for the first time!", name=name)
        case MilestoneKind.FIRST_UNASSISTED_WIN:
            return tr("{name} won a {game} daily unaided for the first time!", name=name, game=game)
        case MilestoneKind.STREAK:
            return tr_count(
                "{name} has kept a streak for {count} day!",
                "{name} has kept a streak for {count} days!",
                amount,
                name=name,
            )
        case MilestoneKind.BADGE:
            return _badge_earned(name, Badge(milestone.day, amount))
        case MilestoneKind.FEWEST_MOVES:
            return tr_count(
                "{name} set a personal best: the {game} daily in {count} move!",
                "{name} set a personal best: the {game} daily in {count} moves!",
                amount,
                name=name,
                game=game,
            )
        case MilestoneKind.MOST_POINTS:
            return tr_count(
                "{name} set a personal best: {count} point in the {game} daily!",
                "{name} set a personal best: {count} points in the {game} daily!",
                amount,
                name=name,
                game=game,
            )
        case MilestoneKind.FASTEST:
            return tr(
                "{name} set a personal best: the {game} daily in {time}!",
                name=name,
                game=game,
                time=markup.duration(amount),
            )


def _badge_earned(name: str, badge: Badge) -> str:
    if badge.metal == "gold":
        return tr("{name} earned this month's gold badge!", name=name)
    if badge.metal == "silver":
        return tr("{name} earned this month's silver badge!", name=name)
    return tr("{name} earned this month's bronze badge!", name=name)


def _yesterday(day_post: DayPost) -> list[_Line]:
    lines: list[_Line] = []
    for daily in DAILIES.values():
        played, wins = _of_daily(day_post.took_part, daily)
        podium = _podium(wins)
        lines += [_played(daily, played), *map(entry_line, podium)] if played else []
        placed = {entry.player_id for entry in podium}
        if rest := [one for one in wins if one[1].player_id not in placed]:
            rest.sort(key=lambda one: -day_score(one[1]))
            lines.append(_NameList("-# " + tr("Also won:") + " ", _written(rest, _winner)))
    return lines + _solvers(day_post.solved[day_post.today - DAY])


def _podium(wins: list[tuple[str, Result]]) -> list[Entry]:
    """Return the best three, in the order that the leaderboard has them."""
    best = nlargest(3, wins, key=lambda one: (day_score(one[1]), one[1].player_id))
    return [
        Entry(rank, result.player_id, name, day_score(result), result)
        for rank, (name, result) in ranked(best, lambda one: (-day_score(one[1]),))
    ]


def _today(day_post: DayPost) -> list[_Line]:
    lines: list[_Line] = []
    for daily in DAILIES.values():
        played, wins = _of_daily(day_post.finished, daily)
        if wins:
            more = tr_count("{count} more played", "{count} more played", played - len(wins))
            after = f" · {more}" if played > len(wins) else ""
            lines.append(_NameList(f"**{say(daily.name)}** · ", _written(wins, _winner), after))
        elif played:
            lines.append(_played(daily, played))
    return lines + _solvers(day_post.solved[day_post.today])


def _played(daily: Daily, players: int) -> str:
    # Translators: The count is of people.
    return f"**{say(daily.name)}** · " + tr_count("{count} played", "{count} played", players)


def _of_daily(
    named: list[tuple[str, Result]], daily: Daily
) -> tuple[int, list[tuple[str, Result]]]:
    """Return how many played this daily, and the wins at it."""
    played = [one for one in named if one[1].daily == daily.id]
    return len(played), [one for one in played if one[1].won]


def _winner(name: str, result: Result) -> str:
    how = tr("assisted") if result.assisted else markup.moves(result.moves)
    return f"{markup.name(name)} ({how})"


def _solvers(solved: list[tuple[str, bool]]) -> list[_Line]:
    note = " (" + tr("assisted") + ")"
    names = _written(solved, lambda name, assisted: markup.name(name) + note * assisted)
    return [_NameList("**" + tr("Puzzle") + "** · ", names)] if names else []


def _written(people: list[tuple[str, _Detail]], write: Callable[[str, _Detail], str]) -> list[str]:
    """Write each person's part of a list. Those past a whole post's room are left blank."""
    names, room = [], _ROOM
    for one in people:
        names.append(write(*one) if room > 0 else "")
        room -= len(names[-1]) + 2
    return names


def _within_the_limit(lines: list[_Line]) -> str:
    """Join the lines, cutting lists of names to fit. Short lists leave room to the long ones."""
    lists = sorted(
        (one for one in lines if not isinstance(one, str)), key=lambda one: len(str(one))
    )
    room, written = _ROOM - sum(len(line) + 1 for line in lines if isinstance(line, str)), {}
    for index, one in enumerate(lists):
        names = markup.names_that_fit(one.names, room // (len(lists) - index))
        written[id(one)] = one.before + names + one.after
        room -= len(written[id(one)])
    return "\n".join(line if isinstance(line, str) else written[id(line)] for line in lines)


@delivers(PostDay)
async def post_day(delivery: Delivery, send: PostDay) -> None:
    day_post = await current_day_post(delivery.services, send.post_id)
    if not (day_post and day_post.is_latest) or day_post.post.message_id:
        return
    post, server = day_post.post, day_post.server
    with speaking(language_for(server.language)):
        screen = _screen(day_post)
    try:
        message = await post_in_chosen_channel(delivery, post, server.channel_id, screen)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            is_gone = error.code == failures.UNKNOWN_CHANNEL
            await record_refusal(delivery.services, server, channel_is_gone=is_gone)
        raise
    if message:  # After a retry it may be an earlier try's, which shows an unknown revision.
        shown = post.revision if delivery.pending.tries == 1 else None
        await record_posted(delivery.services, day_post, message, shown)


@delivers(PingRole)
async def ping_role(delivery: Delivery, send: PingRole) -> None:
    day_post = await current_day_post(delivery.services, send.post_id)
    if not (day_post and day_post.is_latest):
        return
    if (channel_id := day_post.post.channel_id) and (role := day_post.server.ping_role):
        with speaking(language_for(day_post.server.language)):
            today = written_date(day_post.today, "EEEE d MMMM")
            text = "🍷 " + tr("The dailies for {day} are ready.", day=today)
            await post_notice(delivery, channel_id, Notice(text, role=role))


@draws_post(posts.TODAY)
async def current_post(services: Services, post_id: int) -> Screen | None:
    """Draw the post in the server's present language, whichever it was first shown in."""
    if not (day_post := await current_day_post(services, post_id)):
        return None
    with speaking(language_for(day_post.server.language)):
        return _screen(day_post)
