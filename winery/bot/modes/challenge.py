"""Challenges: posting one, its public message, and a taker's board."""

from dataclasses import replace

from discord import ButtonStyle

from winery.bot.board.message import board_screen
from winery.bot.board.status import figures, level, par
from winery.bot.board.view import Board, Finish, Heading, ModeView
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.sending.post_edits import draws_post
from winery.data.playing.games import ModeName, Status
from winery.engine.text import counted
from winery.play.modes.base import Seat
from winery.play.modes.challenge import Challenge, find_challenge, post_challenge, take_challenge
from winery.play.runtime.club import Club

_ROWS = 10


class ChallengeView(ModeView[Challenge]):
    def heading(self, seat: Seat[Challenge]) -> Heading:
        return replace(super().heading(seat), figures=figures(seat.game, known_winnable=True))

    def board(self, seat: Seat[Challenge], note: str) -> Board:
        return replace(super().board(seat, note), lines=[_standing(seat.context, seat.caller.id)])

    def finish(self, seat: Seat[Challenge]) -> Finish:
        usual = super().finish(seat)
        return replace(usual, lines=[*usual.lines, _standing(seat.context, seat.caller.id)])


VIEW = ChallengeView()


@control(Act.CHALLENGE)
async def post(request: Request) -> Screen:
    posted = await post_challenge(request.club, request.caller, request.game_id)
    return challenge_screen(posted, Where.PUBLIC)


@control(Act.TAKE_CHALLENGE, enrols=True)
async def take(request: Request) -> Answer:
    seat = await take_challenge(request.club, request.caller, request.control.game)
    return challenge_screen(seat.context, Where.HERE), board_screen(seat)


@draws_post(ModeName.CHALLENGE)
async def current_post(club: Club, challenge_id: int) -> Screen:
    return challenge_screen(await find_challenge(club, challenge_id), Where.HERE)


def challenge_screen(challenge: Challenge, where: Where) -> Screen:
    poster, rating = challenge.poster, challenge.deal.rating
    boast = f"I did this in {poster.moves}: beat it" if poster else "Beat this deal"
    about = markup.dotted(
        challenge.deal.cards.rules.name,
        rating and level(rating.level),
        challenge.deal.par and par(rating),
        poster and f"from {markup.name(poster.name)}",
    )
    lines = [f"## ⚔️ {boast}", f"-# {about}"]
    if poster and rating and rating.proved and poster.moves == rating.par:
        lines.append("-# No win is shorter, so the best you can do is tie.")
    if challenge.solution_shown:
        lines.append("-# A race's replay shows this win, so every result counts as assisted.")
    standings = challenge.standings
    lines += [
        f"{markup.place(rank)} "
        + markup.dotted(
            markup.name(one.name), counted(one.moves, "move"), one.assisted and "assisted"
        )
        for rank, one in standings[:_ROWS]
    ]
    statuses = [one.status for one in challenge.entrants]
    rest = markup.dotted(
        len(standings) > _ROWS and f"{len(standings) - _ROWS} more won",
        Status.PLAYING in statuses and f"{statuses.count(Status.PLAYING)} playing",
        Status.GIVEN_UP in statuses and f"{statuses.count(Status.GIVEN_UP)} gave up",
    )
    take = Control(Act.TAKE_CHALLENGE, challenge.id).button("Beat it", ButtonStyle.success)
    text = "\n".join([*lines, f"-# {rest}"] if rest else lines)
    return Screen([text, Row(take)], where, Follows(challenge.id, challenge.revision))


def _standing(challenge: Challenge, player_id: int) -> str:
    """A line for a taker's own board."""
    rank = next((rank for rank, one in challenge.standings if one.player_id == player_id), None)
    target = challenge.poster and f"{challenge.poster.moves} to beat"
    return "⚔️ " + (markup.dotted(target, rank and f"you are #{rank}") or "Challenge")
