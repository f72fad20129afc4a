"""A server's post for the day: what it says, sending it and keeping it up to date.

It names no card, no move, and nobody for losing.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import discord
from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.leaderboard import entry_line, leaderboard_button
from winery.bot.modes.race.post import race_night_button
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, find_sent, post_notice, post_screen
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, MAIN_DAILIES, Daily, Result
from winery.data.players.achievements import Milestone, MilestoneKind
from winery.play import posts
from winery.play.calendar.days import DAY
from winery.play.modes.daily.scoring import day_score
from winery.play.players.achievements import Badge
from winery.play.posts import SeenMessage
from winery.play.runtime.services import Services
from winery.play.server.day_post import (
    DayPost,
    PingRole,
    PostDay,
    current_day_post,
    day_post_to_send,
    record_posted,
    record_refusal,
    top_of_board,
)
from winery.words import say, speaking, tr, tr_count, written_date
from winery.words.languages import language_for

_PODIUM = 3
_ROOM = 3700
"""Of Discord's 4,000 characters. The rest is for each list's count of those left out."""


class _NameList(NamedTuple):
    """A line that is shortened if the post would be too long."""

    before: str
    names: list[str]
    after: str = ""


_Line = str | _NameList
_Feat = TypeVar("_Feat")


def day_post_screen(day_post: DayPost) -> Screen:
    """In the server's present language, whichever the post was first shown in."""
    with speaking(language_for(day_post.server.language)):
        return _screen(day_post)


def _screen(day_post: DayPost) -> Screen:
    lines: list[_Line] = ["## 🍷 " + written_date(day_post.day + DAY, "EEEE d MMM")]
    if day_post.celebrated:
        lines.append("🎉 " + _celebration(*day_post.celebrated))
    if yesterday := _yesterday(day_post):
        heading = tr("The dailies of {day}", day=written_date(day_post.day, "d MMM"))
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
        Follows(day_post.post_id, day_post.revision),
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
        if not (page := top_of_board(day_post.took_part, daily)).players:
            continue
        podium = [entry for entry in page.entries[:_PODIUM] if entry.has_won]
        lines += [_played(daily, page.players), *map(entry_line, podium)]
        placed = {entry.player_id for entry in podium}
        rest = [one for one in _wins(day_post.took_part, daily) if one[1].player_id not in placed]
        rest.sort(key=lambda one: -day_score(one[1]))
        if rest:
            lines.append(_NameList("-# " + tr("Also won:") + " ", _written(rest, _winner)))
    return lines + _solvers(day_post.solved[day_post.day])


def _today(day_post: DayPost) -> list[_Line]:
    lines: list[_Line] = []
    for daily in DAILIES.values():
        winners = _written(_wins(day_post.finished, daily), _winner)
        others = sum(result.daily == daily.id for _, result in day_post.finished) - len(winners)
        if winners:
            more = tr_count("{count} more played", "{count} more played", others)
            after = f" · {more}" if others else ""
            lines.append(_NameList(f"**{say(daily.name)}** · ", winners, after))
        elif others:
            lines.append(_played(daily, others))
    return lines + _solvers(day_post.solved[day_post.day + DAY])


def _played(daily: Daily, players: int) -> str:
    # Translators: The count is of people.
    return f"**{say(daily.name)}** · " + tr_count("{count} played", "{count} played", players)


def _wins(results: list[tuple[str, Result]], daily: Daily) -> list[tuple[str, Result]]:
    return [(name, result) for name, result in results if result.won and result.daily == daily.id]


def _winner(name: str, result: Result) -> str:
    how = tr("assisted") if result.assisted else markup.moves(result.moves)
    return f"{markup.name(name)} ({how})"


def _solvers(solved: list[tuple[str, bool]]) -> list[_Line]:
    note = " (" + tr("assisted") + ")"
    names = _written(solved, lambda name, assisted: markup.name(name) + note * assisted)
    return [_NameList("**" + tr("Puzzle") + "** · ", names)] if names else []


def _written(people: list[tuple[str, _Feat]], write: Callable[[str, _Feat], str]) -> list[str]:
    """Those past a whole post's room can only be counted, so they are left blank."""
    names, room = [], _ROOM
    for one in people:
        names.append(write(*one) if room > 0 else "")
        room -= len(names[-1]) + 2
    return names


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


@delivers(PostDay)
async def post_day(delivery: Delivery, send: PostDay) -> None:
    services = delivery.services
    post, day_post = (
        await posts.find_post(services, send.post_id),
        await day_post_to_send(services, send.post_id),
    )
    if not (post and day_post) or post.message_id:
        return
    screen, channel_id, message_id = day_post_screen(day_post), post.channel_id, None
    if (
        channel_id and channel_id != day_post.server.channel_id
    ):  # It was changed after an earlier try.
        message_id = await find_sent(delivery, channel_id, str(screen.parts[0]))
    if not message_id:
        if not (channel_id := day_post.server.channel_id):
            return
        message_id = await _post(delivery, day_post, channel_id, screen)
    message = SeenMessage(channel_id, message_id, language=screen.language)
    await record_posted(services, day_post, message, retried=delivery.pending.tries > 1)


async def _post(delivery: Delivery, day_post: DayPost, channel_id: int, screen: Screen) -> int:
    await posts.expect_message_in(delivery.services, day_post.post_id, channel_id)
    try:
        return await post_screen(delivery, channel_id, screen)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            is_gone = error.code == failures.UNKNOWN_CHANNEL
            await record_refusal(delivery.services, day_post.server, channel_is_gone=is_gone)
        raise


@delivers(PingRole)
async def ping_role(delivery: Delivery, send: PingRole) -> None:
    post = await posts.find_post(delivery.services, send.post_id)
    day_post = await day_post_to_send(delivery.services, send.post_id)
    if post and post.channel_id and day_post and day_post.server.ping_role:
        with speaking(language_for(day_post.server.language)):
            today = written_date(day_post.day + DAY, "EEEE d MMMM")
            text = "🍷 " + tr("The dailies for {day} are ready.", day=today)
            await post_notice(
                delivery, post.channel_id, Notice(text, role=day_post.server.ping_role)
            )


@draws_post(posts.TODAY)
async def current_post(services: Services, post_id: int) -> Screen | None:
    day_post = await current_day_post(services, post_id)
    return day_post_screen(day_post) if day_post else None
