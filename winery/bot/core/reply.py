"""Running a handler and delivering its answer: in time, once, and in some form that Discord takes.

A slow answer is deferred, and a command's deferral is private while its answer is unknown. If the
answer is then public, the deferral is finished with an arrow, the answer follows it, and the arrow
is deleted. The order matters: Discord takes a follow-up to an unfinished deferral for an edit of
it, and may refuse one after a deletion. If the follow-up fails, the answer replaces the arrow.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

import discord

from winery.bot.core.request import Handler, Request, TooMuchAtOnce
from winery.bot.core.router import TROUBLES, explain
from winery.bot.display.controls import Act
from winery.bot.display.screen import Message, Screen, SilentAnswer, Where, answer_in, build
from winery.bot.display.second_press import guard, pressed_spot
from winery.bot.outbox import discord_internals, failures
from winery.bot.outbox.failures import with_text_fallback
from winery.bot.outbox.posts import collapse
from winery.data.posts import Post
from winery.play import posts
from winery.play.game.once import settle_claim
from winery.play.players.settings import note_explained
from winery.play.posts import SeenMessage
from winery.play.runtime.services import NotSaved
from winery.words import say, tr

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5
"""Seconds before a slow answer is deferred. Discord allows three, the round trip included."""
_SHARE_BEFORE_SAYING_WHY = 0.4
"""A player who waits for the solver is told so after this share of `DEFER_AFTER`."""
PLEASE_WAIT = "⏳"
"""What that note begins with."""
_LONGEST_DELIVERY = 60
"""Seconds. discord.py would wait out a rate limit of any length, and keep the answer in memory."""
SEE_BELOW = "⬇️"
"""What a private deferral shows until the public answer has arrived under it."""
_RETRIED_AFTER = 1.0
"""discord.py waits this long before it repeats a request that got a server error."""
_SEARCHING = tr("I am still searching. The answer will come by itself.")
_GETTING_READY = tr(
    "I have just started, and am getting my solver ready, which can take a minute. "
    "The answer will come by itself."
)
_REFUSED = tr(
    "Discord would not show my answer here; this server's AutoMod may have blocked a name in "
    "it. Your games are saved, and `/winery show` works in a DM with me."
)

_LAST_DRAWN_BY: WeakValueDictionary[int, "Reply"] = WeakValueDictionary()
"""By a message's id, for as long as that reply is at work. Only it may redraw the message late."""


@contextmanager
def _logging_failures() -> Iterator[None]:
    """Log a failed reply. What its handler did is saved, so the next tap will show it."""
    try:
        yield
    except failures.UNDELIVERED as error:
        _log_undelivered(error)
    except Exception:
        log.exception("A reply failed")


def _log_undelivered(error: Exception) -> None:
    TROUBLES.labels("undelivered").inc()
    failures.report("A reply was not delivered", error)


async def turn_away(interaction: discord.Interaction, reason: str) -> None:
    """Answer with one sentence and do nothing else, since the bot may be overloaded."""
    TROUBLES.labels("turned_away").inc()
    message = await build(Screen([reason]), attach=False)
    with suppress(*failures.UNDELIVERED):
        async with asyncio.timeout(_LONGEST_DELIVERY):
            await interaction.response.send_message(view=message.view, ephemeral=True)


class Reply:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.interaction = request.interaction
        self.screens: tuple[Screen, ...] = ()
        self.acknowledged = False
        self._edit_last: Callable[..., Awaitable[object]] | None = None
        self._last_id = 0
        self._tracker = _MessageTracker(request)
        self._deferring: asyncio.Task[None] | None = None
        self.thinking: Where | None = None
        """Who sees the "thinking…" message that a deferral has left for the answer to replace."""
        self._shows_see_below = False
        self._was_blocked = False
        self._note: discord.WebhookMessage | None = None
        """The private message that says why a press is taking a while."""

    async def run(self, handler: Handler) -> None:
        """Run the handler, build the messages that it returns, and send them."""
        answer_in(*self.request.last_known_languages)  # Each interaction has a task of its own.
        later = asyncio.get_running_loop().call_later
        deadlines = (
            later(DEFER_AFTER * _SHARE_BEFORE_SAYING_WHY, self._start_deferring, False),
            later(DEFER_AFTER, self._start_deferring, True),
        )
        with _logging_failures():
            try:
                prepared = await self._prepare(handler)
            finally:
                for deadline in deadlines:
                    deadline.cancel()
            async with asyncio.timeout(_LONGEST_DELIVERY):
                await self._respond(prepared)

    async def follow_up(self) -> None:
        """Do what can wait until the answer is delivered, and need not count against the player."""
        with _logging_failures():
            if any(screen.where is Where.PUBLIC for screen in self.screens):
                await settle_claim(self.request.services, posted=self._tracker.has_posted)
            if self._note:
                with suppress(discord.HTTPException):  # The player may have dismissed it.
                    await self._note.delete()
            await self._tracker.collapse_replaced()
            afterwards = self.screens[-1].afterwards if self.screens else None
            if afterwards and (edit := self._edit_last):
                screen = await afterwards()
                message = screen and await self._message(screen, attach=self.request.may_attach)
                if screen and message and _LAST_DRAWN_BY.get(self._last_id) is self:
                    async with asyncio.timeout(_LONGEST_DELIVERY):
                        await with_text_fallback(
                            lambda one: edit(view=one.view, attachments=one.files), screen, message
                        )
            await self.request.note_seen_language()

    async def _prepare(self, handler: Handler) -> list[Message] | SilentAnswer | discord.ui.Modal:
        try:
            answer_in(*await self.request.languages())
            result = await handler(self.request)
        except Exception as error:
            result = explain(self.request, error)
        if isinstance(result, SilentAnswer | discord.ui.Modal):
            return result
        self.screens = result if isinstance(result, tuple) else (result,)
        if any(screen.is_slow and not screen.follows for screen in self.screens):
            try:
                with self.request.slow_work():
                    return await self._build()
            except TooMuchAtOnce as refusal:
                self.screens = tuple(s.without_slow_pictures(refusal.words) for s in self.screens)
        return await self._build()

    async def _build(self) -> list[Message]:
        try:
            return [await self._message(s, attach=self.request.may_attach) for s in self.screens]
        except Exception:
            log.exception("A picture could not be drawn")
            return [await self._message(screen, attach=False) for screen in self.screens]

    async def _message(self, screen: Screen, *, attach: bool) -> Message:
        message = await build(screen, attach=attach)
        pressed_id = str(dict(self.interaction.data or {}).get("custom_id"))
        is_a_key = f":{Act.TAP}:" in pressed_id  # Keys stay put until the game is over.
        if not is_a_key and (spot := pressed_spot(self.interaction.message, pressed_id)):
            guard(message.view, spot)
        return message

    async def _respond(self, prepared: list[Message] | SilentAnswer | discord.ui.Modal) -> None:
        if self._deferring:
            await self._deferring
        if not self.acknowledged and any(screen.has_animation for screen in self.screens):
            await self._defer()  # On a home connection the upload alone can miss the deadline.
        if isinstance(prepared, discord.ui.Modal):
            await self._open(prepared)
        elif isinstance(prepared, SilentAnswer):
            if not self.acknowledged:
                await self._defer()  # On a button, that acknowledges it and shows nothing.
            await self._tracker.pressed(prepared.post_id)
        else:
            for screen, message in zip(self.screens, prepared, strict=True):
                await self._deliver(screen, message)
            if self._shows_see_below:  # It goes last, as Discord may then take no more follow-ups.
                with suppress(discord.NotFound):
                    await self.interaction.delete_original_response()

    def _start_deferring(self, is_late: bool) -> None:
        is_searching = self.interaction.user.id in self.request.services.solver.players_waiting()
        if not self._deferring and (is_late or is_searching):
            self._deferring = asyncio.create_task(
                self._say_why() if is_searching else self._defer()
            )

    async def _say_why(self) -> None:
        """Defer, and tell the player in private that the solver is at work for them."""
        interaction, is_ready = self.interaction, self.request.services.solver.warmed.done()
        answer_in(*self.request.last_known_languages)
        why = say(_SEARCHING if is_ready else _GETTING_READY)
        note = await build(Screen([f"{PLEASE_WAIT} {why}"]), attach=False)
        await self._defer()
        with suppress(*failures.UNDELIVERED):
            if interaction.message:
                _LAST_DRAWN_BY[interaction.message.id] = self
                self._note = await interaction.followup.send(
                    view=note.view, ephemeral=True, wait=True
                )
            else:
                await interaction.edit_original_response(view=note.view)

    async def _defer(self) -> None:
        if not self.interaction.message:
            # Visibility is fixed from here on, so it is private while the answer is unknown.
            public = bool(self.screens) and self.screens[0].where is Where.PUBLIC
            self.thinking = Where.PUBLIC if public else Where.PRIVATE
        try:
            await self.interaction.response.defer(
                ephemeral=self.thinking is Where.PRIVATE, thinking=self.thinking is not None
            )
        except discord.HTTPException as error:
            if self._is_first_block(error):
                await self._defer()
            elif error.code != failures.ALREADY_ACKNOWLEDGED:  # A retry, and the first got there.
                raise
        self.acknowledged = True

    def _is_first_block(self, error: discord.HTTPException) -> bool:
        """Whether Cloudflare blocked a request for the first time, so that it may be made again."""
        if self._was_blocked or not failures.is_blocked(error):
            return False
        self._was_blocked = True
        return True

    async def _open(self, form: discord.ui.Modal) -> None:
        if self.acknowledged:
            screen = Screen([tr("I was too busy to open the form in time. Please try again.")])
            await self._deliver(screen, await build(screen, attach=False))
        else:
            form.stop()
            await self.interaction.response.send_modal(form)

    async def _deliver(self, screen: Screen, message: Message) -> None:
        """Send a message. If Discord refuses it, change what it objects to and try again."""
        started = time.monotonic()
        try:
            await with_text_fallback(partial(self._send, screen), screen, message)
        except discord.HTTPException as error:
            if error.code == failures.ALREADY_ACKNOWLEDGED and not self.acknowledged:
                if time.monotonic() - started < _RETRIED_AFTER:  # Or it was our own first try.
                    log.warning("Answered twice: is another process running with this token?")
                self.acknowledged = True
                self.thinking = None if self.interaction.message else screen.where
            elif self._may_go_privately(screen, error):
                screen = replace(screen, where=Where.PRIVATE)
            elif failures.refuses_contents(error) and screen.parts != [say(_REFUSED)]:
                _log_undelivered(error)
                screen = Screen([say(_REFUSED)])
            elif not self._is_first_block(error):
                raise
            await self._deliver(screen, await self._message(screen, attach=bool(message.files)))

    def _may_go_privately(self, screen: Screen, error: discord.HTTPException) -> bool:
        """Whether to send it privately, as its message is gone or a private deferral awaits it."""
        has_no_place = error.code == failures.UNKNOWN_MESSAGE or self.thinking is Where.PRIVATE
        return has_no_place and screen.where is not Where.PRIVATE and not failures.is_blocked(error)

    def _in_place(self, screen: Screen) -> bool:
        searched_on = self._note and not screen.follows and self.interaction.message
        if searched_on and _LAST_DRAWN_BY.get(searched_on.id) is not self:
            return False  # A later press has put something newer there.
        if screen.where is Where.ASIDE:
            return self.request.on_private_message
        return screen.where is Where.HERE and self.interaction.message is not None

    async def _finish_deferral(self) -> None:
        """Edit the private deferral to `SEE_BELOW`, so that a follow-up becomes a new message."""
        note = await build(Screen([SEE_BELOW]), attach=False)
        with suppress(discord.HTTPException):  # The follow-up then arrives, if only in private.
            await self.interaction.edit_original_response(view=note.view)
            self._shows_see_below = True

    async def _send(self, screen: Screen, message: Message) -> None:
        """Make the one request that puts a message where it belongs, and record where that is."""
        interaction, view, files = self.interaction, message.view, message.files
        in_place, public = self._in_place(screen), screen.where is Where.PUBLIC
        original = not self.acknowledged or in_place or self.thinking is not None
        if public and self.thinking is Where.PRIVATE:
            original = False  # A private message cannot be made public, so a follow-up replaces it.
            if not self._shows_see_below:
                await self._finish_deferral()
        if screen.follows and public and original:
            await self._tracker.about_to_post(screen.follows.id)
        pinged = discord.AllowedMentions(
            users=[discord.Object(screen.pings)] if screen.pings else False
        )
        if in_place and interaction.message:
            self._last_id = interaction.message.id
            _LAST_DRAWN_BY[self._last_id] = self
        sent: discord.Message | None
        if not original:
            sent = await interaction.followup.send(
                view=view, files=files, ephemeral=not public, allowed_mentions=pinged, wait=True
            )
        elif self.acknowledged:
            sent = await interaction.edit_original_response(view=view, attachments=files)
            self._shows_see_below = False
        elif in_place:
            await discord_internals.edit_pressed(interaction, view, files)
            sent = interaction.message
        else:
            response = await interaction.response.send_message(
                view=view, files=files, ephemeral=not public, allowed_mentions=pinged
            )
            sent = response.resource if isinstance(response.resource, discord.Message) else None
        self.acknowledged, self.thinking = True, None
        edit_follow_up = sent.edit if sent else None
        self._edit_last = interaction.edit_original_response if original else edit_follow_up
        if sent:
            if not in_place:
                self._last_id = sent.id
                _LAST_DRAWN_BY[sent.id] = self
            await self._tracker.shown(screen, sent, in_place=in_place, original=original)


class _MessageTracker:
    """Records which message shows each board and post, so that it can be edited later."""

    def __init__(self, request: Request) -> None:
        self._request, self._services = request, request.services
        self._replaced: list[Post | None] = []
        self.has_posted = False

    async def about_to_post(self, post_id: int) -> None:
        token, ends_at = self._request.interaction.token, self._services.now() + posts.TOKEN_LIFE
        with suppress(NotSaved):  # It is recorded again once the message is there.
            await posts.expect_message(self._services, post_id, token=token, token_ends_at=ends_at)

    async def shown(
        self, screen: Screen, message: discord.Message, *, in_place: bool, original: bool
    ) -> None:
        """Record a delivered screen. `original` is whether it is the interaction's `@original`."""
        services, is_public = self._services, screen.where is Where.PUBLIC
        pressed = self._request.game_id if is_public or in_place else None
        is_another = bool(pressed and screen.board_of and pressed != screen.board_of)
        if is_public:
            self.has_posted = True
        elif pressed and (is_another or self._request.control.act == Act.AFTER_GAME):
            await posts.forget_board(services, pressed, message.id)
        if screen.explains:
            await note_explained(services, self._request.caller, *screen.explains)
        if screen.follows and (is_public or in_place):
            seen = self._seen(message, original, screen.language)
            self._replaced.append(
                await posts.record_shown(services, *screen.follows, seen, is_new=is_public)
            )
        elif screen.follows and screen.stays_current and original:
            await posts.record_copy(
                services, screen.follows.id, self._seen(message, original, screen.language)
            )
        elif screen.board_of and (screen.redrawn_with or is_another or not in_place):
            seen = self._seen(message, original, screen.language)
            earlier = await posts.record_board(services, screen.board_of, seen, screen.redrawn_with)
            if screen.collapses_previous_board and not in_place:
                self._replaced.append(earlier)

    async def pressed(self, post_id: int) -> None:
        """Record a press that redraws nothing: it says where the post is, with a fresh token."""
        if message := self._request.interaction.message:
            seen = self._seen(message, True, self._request.last_known_languages.shared)
            self._replaced.append(
                await posts.record_shown(self._services, post_id, None, seen, is_new=False)
            )

    async def collapse_replaced(self) -> None:
        for post in filter(None, self._replaced):
            await collapse(self._request.interaction.client, self._services, post)

    def _seen(self, message: discord.Message, original: bool, language: str) -> SeenMessage:
        interaction = self._request.interaction
        return SeenMessage(
            interaction.channel_id,
            message.id,
            message.flags.ephemeral,
            self._request.bot_is_present,
            interaction.token,
            language,
            is_follow_up=not original,
        )
