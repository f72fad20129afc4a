"""A server's post for the day, which keeps itself up to date. It names no card and no move."""

import discord
from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.leaderboard import entry_line, leaderboard_button
from winery.bot.sending import failures
from winery.bot.sending.messages import Notice, post_notice, post_screen
from winery.bot.sending.post_edits import draws_post
from winery.bot.sending.sender import Delivery, delivers
from winery.data.playing.dailies import Result
from winery.engine.text import counted
from winery.play.calendar.days import DAY
from winery.play.modes.daily.deals import DAILY_GAMES
from winery.play.modes.daily.scoring import day_score
from winery.play.runtime.club import Club
from winery.play.sending import posts
from winery.play.sending.posts import SeenMessage
from winery.play.server.day_post import (
    PingRole,
    PostDay,
    Recap,
    current_recap,
    recap_to_send,
    record_posted,
    record_refusal,
)

_PODIUM = 3
_ROOM = 3700
"""Of Discord's 4,000 characters. The rest is for each list's count of those left out."""


@delivers(PostDay)
async def post_day(delivery: Delivery, send: PostDay) -> None:
    club = delivery.club
    post, recap = await posts.find_post(club, send.post_id), await recap_to_send(club, send.post_id)
    if not (post and recap and (channel_id := recap.server.channel_id)) or post.message_id:
        return
    try:
        message_id = await post_screen(delivery, channel_id, recap_screen(recap))
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            is_gone = error.code == failures.UNKNOWN_CHANNEL
            await record_refusal(club, recap.server, channel_is_gone=is_gone)
        raise
    message = SeenMessage(channel_id, message_id)
    await record_posted(club, recap, message, retried=delivery.pending.tries > 1)


@delivers(PingRole)
async def ping_role(delivery: Delivery, send: PingRole) -> None:
    post = await posts.find_post(delivery.club, send.post_id)
    recap = await recap_to_send(delivery.club, send.post_id)
    if post and post.channel_id and recap and recap.server.ping_role:
        today = recap.day + DAY
        text = f"🍷 The dailies for {today:%A} {today.day} {today:%B} are ready."
        await post_notice(delivery, post.channel_id, Notice(text, role=recap.server.ping_role))


@draws_post(posts.TODAY)
async def current_post(club: Club, post_id: int) -> Screen | None:
    recap = await current_recap(club, post_id)
    return recap_screen(recap) if recap else None


def recap_screen(recap: Recap) -> Screen:
    today = recap.day + DAY
    lines: list[str | tuple[str, list[str]]] = [f"## 🍷 {today:%A} {today.day} {today:%b}"]
    if recap.pages or recap.solved[recap.day]:
        lines += [f"### The dailies of {recap.day.day} {recap.day:%b}", *_yesterday(recap)]
    so_far = _today(recap)
    lines += [
        "### Today" if so_far else "### Today\nNobody has finished yet. Be the first!",
        *so_far,
    ]
    if recap.streak:
        lines.append(f"🔥 This server is on a {recap.streak}-day streak.")
    play = [
        Control(Act.DAILY, detail=game.id).button(game.name, ButtonStyle.success)
        for game in DAILY_GAMES
    ]
    play.append(Control(Act.DAILY_PUZZLE).button("Puzzle", ButtonStyle.success))
    more = leaderboard_button(None, "week"), Control(Act.COMMAND, detail="learn").button("Learn")
    return Screen(
        [_within_the_limit(lines), *rows(*play), *rows(*more)],
        Where.PUBLIC,
        Follows(recap.post_id, recap.revision),
    )


def _yesterday(recap: Recap) -> list[str | tuple[str, list[str]]]:
    lines: list[str | tuple[str, list[str]]] = []
    for rules, page in recap.pages.items():
        podium = [entry for entry in page.entries[:_PODIUM] if entry.has_won]
        lines += [f"**{rules.name}** · {counted(page.players, 'player')}", *map(entry_line, podium)]
        placed = {entry.player_id for entry in podium}
        rest = [
            one
            for one in recap.took_part
            if one[1].rules == rules.id and one[1].player_id not in placed
        ]
        rest.sort(key=lambda one: -day_score(one[1]))
        lines += [("-# ", [_named(*one) for one in rest])] * bool(rest)
    solved = list(map(markup.name, recap.solved[recap.day]))
    return lines + [("**Puzzle** · ", solved)] * bool(solved)


def _today(recap: Recap) -> list[tuple[str, list[str]]]:
    lists = {
        game.name: [_named(*one) for one in recap.finished if one[1].rules == game.id]
        for game in DAILY_GAMES
    }
    lists["Puzzle"] = list(map(markup.name, recap.solved[recap.day + DAY]))
    return [(f"**{title}** · ", names) for title, names in lists.items() if names]


def _named(name: str, result: Result) -> str:
    outcome = (
        f"{result.moves}{' assisted' * result.assisted}"
        if result.won
        else f"{result.cards_home} home"
    )
    return f"{markup.name(name)} ({outcome})"


def _within_the_limit(lines: list[str | tuple[str, list[str]]]) -> str:
    """A line may be a label and a list of names. Short lists leave their room to the long ones."""
    lists = sorted((one for one in lines if isinstance(one, tuple)), key=lambda one: len(str(one)))
    room, written = _ROOM - sum(len(line) + 1 for line in lines if isinstance(line, str)), {}
    for index, one in enumerate(lists):
        written[id(one)] = one[0] + markup.names_that_fit(one[1], room // (len(lists) - index))
        room -= len(written[id(one)])
    return "\n".join(line if isinstance(line, str) else written[id(line)] for line in lines)
