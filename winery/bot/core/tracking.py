"""Recording which message an answer put a post or a board in, so that it can be edited later."""

from contextlib import suppress

import discord

from winery.bot.core.request import Request
from winery.bot.display.screen import Screen, Where
from winery.bot.sending.post_edits import FOLLOW_UP, collapse
from winery.data.sending.posts import Post
from winery.play.game.once import confirm_posted
from winery.play.runtime.club import NotSaved
from winery.play.sending import posts
from winery.play.sending.posts import SeenMessage


class MessageTracker:
    def __init__(self, request: Request) -> None:
        self._request, self._club = request, request.club
        self._replaced: list[Post] = []

    async def about_to_post(self, post_id: int) -> None:
        with suppress(NotSaved):  # It is recorded again once the message is there.
            await posts.expect_message(self._club, post_id, self._request.interaction.token)

    async def shown(
        self, screen: Screen, message: discord.Message, *, in_place: bool, original: bool
    ) -> None:
        """`original` says whether the message is this interaction's `@original`."""
        club, is_public = self._club, screen.where is Where.PUBLIC
        if (is_public or (in_place and screen.board_of)) and (pressed := self._request.game_id):
            if is_public:
                await confirm_posted(club, self._request.caller, pressed)
            elif pressed != screen.board_of:
                await posts.forget_board(club, pressed, message.id)
        if screen.follows and (is_public or in_place):
            seen = self._seen(message, original, screen.language)
            self._collapse_later(
                await posts.record_shown(club, *screen.follows, seen, is_new=is_public)
            )
        elif screen.follows and screen.stays_current and original:
            await posts.record_copy(
                club, screen.follows.id, self._seen(message, original, screen.language)
            )
        elif screen.board_of and (screen.redrawn_with or not in_place):
            seen = self._seen(message, original, screen.language)
            earlier = await posts.record_board(club, screen.board_of, seen, screen.redrawn_with)
            if screen.collapses_previous_board and not in_place:
                self._collapse_later(earlier)

    async def pressed(self, post_id: int) -> None:
        """A press that redraws nothing still says where the post is, and gives a fresh token."""
        if message := self._request.interaction.message:
            seen = self._seen(message, True, self._request.last_known_languages.shared)
            self._collapse_later(
                await posts.record_shown(self._club, post_id, None, seen, is_new=False)
            )

    async def collapse_replaced(self) -> None:
        for post in self._replaced:
            await collapse(self._request.interaction.client, self._club, post)

    def _collapse_later(self, replaced: Post | None) -> None:
        if replaced:
            self._replaced.append(replaced)

    def _seen(self, message: discord.Message, original: bool, language: str) -> SeenMessage:
        interaction = self._request.interaction
        return SeenMessage(
            interaction.channel_id,
            message.id,
            message.flags.ephemeral,
            self._request.bot_is_present,
            interaction.token if original else f"{interaction.token}{FOLLOW_UP}",
            language,
        )
