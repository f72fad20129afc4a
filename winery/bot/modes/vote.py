"""What a board that is played by vote says, where a plain co-op board names the last mover."""

from discord.utils import format_dt

from winery.bot.board.message import shared_board
from winery.bot.display import markup
from winery.bot.modes.coop import CoopView
from winery.bot.sending.post_edits import draws_post
from winery.data.playing.games import Game, ModeName
from winery.engine.analysis.shortcuts import ShortcutKind
from winery.engine.notation.descriptions import describe_move
from winery.play.game.actions import Action, Redirect, TakeShortcut, Tap, Undo
from winery.play.modes.base import Seat
from winery.play.modes.coop.team import Team
from winery.play.modes.vote.ballots import WINDOW, round_closes_at, tally
from winery.words import say, tr, tr_count, tr_in

_CHOICES_SHOWN = 2
_SHORTCUT_NAMES = {
    ShortcutKind.FINISH: tr_in("board button", "Finish"),
    ShortcutKind.HOME: tr_in("shortcut", "Home"),
    ShortcutKind.RUN: tr_in("shortcut", "Run"),
}


class VoteView(CoopView):
    def post_revision(self, seat: Seat[Team]) -> int:
        """A ballot changes the post, though not the game."""
        return seat.context.post.revision if seat.context.post else 0

    def who_moves(self, seat: Seat[Team]) -> str:
        """Always two short lines, so that the keypad stays still under the voters' thumbs."""
        if not (choices := tally(seat)):
            how = tr_count(
                "The leader is played after {count} second.",
                "The leader is played after {count} seconds.",
                WINDOW.seconds,
            )
            return "🗳️ " + tr("Tap to vote for the next move.") + f"\n-# {how}"
        shown = [
            f"{markup.cards(_describe(seat.game, action))} {len(by)}"
            for action, by in choices[:_CHOICES_SHOWN]
        ]
        votes = tr_count("{count} vote", "{count} votes", sum(len(by) for _, by in choices))
        # Translators: {when} is a time from now, such as "in 5 minutes".
        closes = tr("closes {when}", when=format_dt(round_closes_at(seat) or seat.now, "R"))
        return f"🗳️ {markup.dotted(*shown)}\n-# {votes} · {closes}"

    def credits(self, seat: Seat[Team]) -> str:
        credited = seat.context.credits(seat.game)
        backers = [f"{markup.name(one.name)} ({one.moves})" for one in credited if one.moves]
        if not backers:
            return ""
        # Translators: each name is followed by how many of the moves played they voted for.
        return tr("**Moves backed:** {names}", names=markup.names_that_fit(backers, 2500))


VIEW = VoteView()
draws_post(ModeName.VOTE)(shared_board)


def _describe(game: Game, action: Action) -> str:
    match action:
        case Tap(move):
            return describe_move(game.position, move)
        case Redirect(move):
            return tr("{move} instead", move=describe_move(game.history.previous, move))
        case TakeShortcut(kind):
            return say(_SHORTCUT_NAMES[kind])
        case Undo():
            return tr_in("board button", "Undo")
    return tr_in("board button", "Redo")
