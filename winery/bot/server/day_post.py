"""Sending a server's post for the day, and keeping it up to date."""

import discord

from winery.bot.display.screen import Screen
from winery.bot.sending import failures
from winery.bot.sending.messages import Notice, find_sent, post_notice, post_screen
from winery.bot.sending.post_edits import draws_post
from winery.bot.sending.sender import Delivery, delivers
from winery.bot.server.day_post_text import recap_screen
from winery.play.calendar.days import DAY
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
from winery.words import speaking, tr, written_date
from winery.words.languages import language_for


@delivers(PostDay)
async def post_day(delivery: Delivery, send: PostDay) -> None:
    club = delivery.club
    post, recap = await posts.find_post(club, send.post_id), await recap_to_send(club, send.post_id)
    if not (post and recap) or post.message_id:
        return
    screen, channel_id, message_id = recap_screen(recap), post.channel_id, None
    if channel_id and channel_id != recap.server.channel_id:  # It was changed after an earlier try.
        message_id = await find_sent(delivery, channel_id, str(screen.parts[0]))
    if not message_id:
        if not (channel_id := recap.server.channel_id):
            return
        message_id = await _post(delivery, recap, channel_id, screen)
    message = SeenMessage(channel_id, message_id, language=screen.language)
    await record_posted(club, recap, message, retried=delivery.pending.tries > 1)


async def _post(delivery: Delivery, recap: Recap, channel_id: int, screen: Screen) -> int:
    await posts.expect_message_in(delivery.club, recap.post_id, channel_id)
    try:
        return await post_screen(delivery, channel_id, screen)
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            is_gone = error.code == failures.UNKNOWN_CHANNEL
            await record_refusal(delivery.club, recap.server, channel_is_gone=is_gone)
        raise


@delivers(PingRole)
async def ping_role(delivery: Delivery, send: PingRole) -> None:
    post = await posts.find_post(delivery.club, send.post_id)
    recap = await recap_to_send(delivery.club, send.post_id)
    if post and post.channel_id and recap and recap.server.ping_role:
        with speaking(language_for(recap.server.language)):
            today = written_date(recap.day + DAY, "EEEE d MMMM")
            text = "🍷 " + tr("The dailies for {day} are ready.", day=today)
            await post_notice(delivery, post.channel_id, Notice(text, role=recap.server.ping_role))


@draws_post(posts.TODAY)
async def current_post(club: Club, post_id: int) -> Screen | None:
    recap = await current_recap(club, post_id)
    return recap_screen(recap) if recap else None
