"""A server's post for the day: what it says, sending it and keeping it up to date.

It names no card, no move, and nobody for losing.
"""

from collections.abc import Callable
from functools import partial

import discord
from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.parts import leaderboard_button
from winery.bot.modes.race.post import race_night_button
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_in_chosen_channel, post_notice
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.modes.daily import DAILIES
from winery.data.players.achievements import Milestone, MilestoneKind
from winery.data.posts import Post
from winery.data.server.settings import Server
from winery.play import posts
from winery.play.modes.daily.featured import settle_featured
from winery.play.outbox import Send
from winery.play.players.achievements import badge_for
from winery.play.runtime.services import Services
from winery.play.server import day_post
from winery.play.server.day_post import DayPost, DaysPlay, Lead, PingRole, PostDay
from winery.words import language_for, say, speaking, tr, tr_count, tr_in, written_date

_ROOM = 650
"""The characters for each list of names. A post has up to five, and Discord allows 4,000."""


def _screen(news: DayPost) -> Screen:
    streak = tr_count("Server streak: {count} day", "Server streak: {count} days", news.streak)
    today = list(filter(None, [_featured_results(news.today), _other_wins(news.today)]))
    lines = [
        "## 🍷 " + written_date(news.day, "EEEE d MMM"),
        news.lead and "🏆 " + _state_of_the_week(news.lead),
        news.streak and f"🔥 {streak}",
        news.celebrated and "🎉 " + _celebration(*news.celebrated),
        *_yesterday(news.yesterday),
        ("### " if today else "") + markup.dotted(tr("Today"), news.today.featured.title),
        *today,
    ]
    buttons = rows(
        Control(Act.DAILY).button(tr_in("start a game", "Play"), ButtonStyle.success),
        Control(Act.DAILY_PUZZLE).button(tr("Puzzle")),
        leaderboard_button(None, "week" if news.day.weekday() else "last-week"),
        *([race_night_button()] if news.has_race_night else []),
    )
    text = "\n".join(str(line) for line in lines if line)
    return Screen([text, *buttons], Where.PUBLIC, Follows(news.post.id, news.post.revision))


def _state_of_the_week(lead: Lead) -> str:
    name = markup.names_that_fit([f"**{markup.name(one)}**" for one in lead.names], _ROOM)
    if lead.days_left:
        ahead = tr_count(
            "{name} leads the week by {count} point",
            "{name} leads the week by {count} points",
            lead.margin,
            name=name,
        )
        return markup.dotted(
            ahead if lead.margin else tr("Level at the top: {names}", names=name),
            tr_count("{count} day left", "{count} days left", lead.days_left),
        )
    ahead = tr_count(
        "Last week: {name}, by {count} point",
        "Last week: {name}, by {count} points",
        lead.margin,
        name=name,
    )
    return markup.dotted(
        ahead if lead.margin else tr("Last week: a tie between {names}", names=name),
        not lead.is_final and tr("not final yet"),
    )


def _yesterday(day: DaysPlay) -> list[str]:
    """Return yesterday's lines, which name the featured daily only if somebody played it."""
    if featured := _featured_results(day):
        heading = "### " + markup.dotted(tr("Yesterday"), day.featured.title)
        return [heading, featured, _other_wins(day)]
    return ["### " + tr("Yesterday"), names] if (names := _other_winners(day)) else []


def _featured_results(day: DaysPlay) -> str:
    played = [one for one in day.results if one[1].daily == day.featured.id]
    winners = [
        _named(name, tr("assisted") if result.assisted else markup.moves(result.moves))
        for name, result in played
        if result.won
    ]
    rest = len(played) - len(winners)
    # Translators: The count is of people.
    counted = tr("{count} more played", count=rest) if winners else tr("{count} played", count=rest)
    return markup.dotted(markup.names_that_fit(winners, _ROOM), rest and counted)


def _other_wins(day: DaysPlay) -> str:
    return (names := _other_winners(day)) and "-# " + tr("Other wins: {names}", names=names)


def _other_winners(day: DaysPlay) -> str:
    others = [
        _named(name, say(DAILIES[result.daily].name), result.assisted and tr("assisted"))
        for name, result in day.results
        if result.won and result.daily != day.featured.id
    ]
    others += [_named(name, tr("Puzzle"), saw and tr("assisted")) for name, saw in day.solvers]
    return markup.names_that_fit(others, _ROOM)


def _named(name: str, *notes: object) -> str:
    return f"{markup.name(name)} ({markup.dotted(*notes)})"


def _celebration(player: str, milestone: Milestone) -> str:
    name, amount = f"**{markup.name(player)}**", milestone.amount
    game = DAILIES[milestone.daily].name if milestone.daily in DAILIES else ""
    best = {"name": name, "game": game}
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
            return {
                "gold": tr("{name} earned this month's gold badge!", name=name),
                "silver": tr("{name} earned this month's silver badge!", name=name),
                "bronze": tr("{name} earned this month's bronze badge!", name=name),
            }[badge_for(amount) or "bronze"]
        case MilestoneKind.FEWEST_MOVES:
            return tr_count(
                "{name} set a personal best: the {game} daily in {count} move!",
                "{name} set a personal best: the {game} daily in {count} moves!",
                amount,
                **best,
            )
        case MilestoneKind.MOST_POINTS:
            return tr_count(
                "{name} set a personal best: {count} point in the {game} daily!",
                "{name} set a personal best: {count} points in the {game} daily!",
                amount,
                **best,
            )
        case MilestoneKind.FASTEST:
            time = markup.duration(amount)
            return tr("{name} set a personal best: the {game} daily in {time}!", time=time, **best)


@delivers(PostDay)
async def post_day(delivery: Delivery, send: PostDay) -> None:
    news = await day_post.current_day_post(delivery.services, send.post_id)
    if not (news and news.is_latest) or news.post.message_id:
        return
    post, server = news.post, news.server
    await settle_featured(delivery.services, server.id, news.day)  # The post names it.
    ping = PingRole(post.id) if server.ping_role else None
    await post_in_server(delivery, post, server, partial(_screen, news), then=ping)


async def post_in_server(
    delivery: Delivery,
    post: Post,
    server: Server,
    draw: Callable[[], Screen],
    then: Send | None = None,
) -> None:
    """Send a post to the server's channel, in its language. Set-up will warn of a refusal."""
    try:
        with speaking(language_for(server.language)):
            message = await post_in_chosen_channel(delivery, post, server.channel_id, draw())
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            is_gone = error.code == failures.UNKNOWN_CHANNEL
            await day_post.record_refusal(delivery.services, server, channel_is_gone=is_gone)
        raise
    if message:  # After a retry it may be an earlier try's, which shows an unknown revision.
        shown = post.revision if delivery.pending.tries == 1 else None
        await posts.record_shown(delivery.services, post.id, shown, message, is_new=True, then=then)


@delivers(PingRole)
async def ping_role(delivery: Delivery, send: PingRole) -> None:
    news = await day_post.current_day_post(delivery.services, send.post_id)
    if not (news and news.is_latest):
        return
    if (channel_id := news.post.channel_id) and (role := news.server.ping_role):
        with speaking(language_for(news.server.language)):
            today = written_date(news.day, "EEEE d MMMM")
            text = "🍷 " + tr("The dailies for {day} are ready.", day=today)
            await post_notice(delivery, channel_id, Notice(text, role=role))


@draws_post(posts.TODAY)
async def current_post(services: Services, post_id: int) -> Screen | None:
    """Draw the post in the server's present language, whichever it was first shown in."""
    if not (news := await day_post.current_day_post(services, post_id)):
        return None
    with speaking(language_for(news.server.language)):
        return _screen(news)
