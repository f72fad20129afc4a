"""What a co-op board says that a solo one does not."""

from datetime import UTC, datetime

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot import markup
from winery.bot.controls import Act, Button, Control
from winery.engine.text import counted
from winery.play.policy import Seat
from winery.play.together.coop import VOTE_SECONDS, Crew, Motion, open_votes, state

_MOST_CREDITED = 20
_VOTES = {Motion.RESTART: Act.RESTART, Motion.GIVE_UP: Act.GIVE_UP, Motion.UNDO: Act.GO_BACK}


def who(seat: Seat, crew: Crew) -> str:
    """Who moved last, or who may move first."""
    game, coop = seat.game, state(seat.game)
    if not game.history.turns:
        return "Anyone may move" + (", but not twice in a row" if coop.take_turns else "")
    mover = crew.members.get(coop.movers[len(game.history.turns) - 1])
    return f"Last move by **{markup.name(mover.name) if mover else 'someone'}**"


def votes(seat: Seat, crew: Crew) -> tuple[list[str], list[Button]]:
    """A line and a button for each open vote."""
    motions = open_votes(seat, crew)
    lapse = format_dt(datetime.fromtimestamp(state(seat.game).voted_at + VOTE_SECONDS, UTC), "R")
    lines = [
        f"🗳️ {len(by)} of {crew.majority} votes to {motion} · ends {lapse}"
        for motion, by in motions.items()
    ]
    # The leading zero keeps each id apart from that of the same button elsewhere on the keypad.
    buttons = [
        Control.on(seat.game, _VOTES[Motion(motion)], f"0{state(seat.game).back_to}").button(
            f"Vote: {motion}", ButtonStyle.danger
        )
        for motion in motions
    ]
    return lines, buttons


def roll_call(seat: Seat, crew: Crew) -> str:
    credited = crew.credits(seat.game)
    lines = [
        f"- {markup.name(one.name)} · {counted(one.moves, 'move')} · {one.cards_home} home"
        if one.moves
        else f"- {markup.name(one.name)} · every move undone"
        for one in credited[:_MOST_CREDITED]
    ]
    if rest := credited[_MOST_CREDITED:]:
        lines.append(f"- and {len(rest)} more · {counted(sum(one.moves for one in rest), 'move')}")
    if automatic := len(seat.game.history.moves) - len(seat.game.history.turns):
        lines.append(f"-# Autoplay made the other {counted(automatic, 'move')}.")
    return "\n".join(lines)
