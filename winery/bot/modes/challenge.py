"""Challenges: posting one, its public message, and a taker's board."""

from dataclasses import replace

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, Row, rows
from winery.bot.display.screen import Follows, Screen, Where, for_everyone
from winery.bot.game.message import Board, Finish, Heading, ModeView, board_screen
from winery.bot.game.status import figures, level, par
from winery.bot.modes.duel import REMATCH, duel_screen, verdict
from winery.bot.outbox.posts import draws_post
from winery.data.game.entrants import Entrant
from winery.data.game.games import Game, ModeName, Status
from winery.play.modes.base import Seat
from winery.play.modes.challenge import (
    Challenge,
    ChallengeEntry,
    find_challenge,
    post_challenge,
    take_challenge,
)
from winery.play.runtime.services import Services
from winery.words import tr, tr_count, tr_in

_ROWS = 10


class ChallengeView(ModeView[Challenge]):
    def title(self, game: Game) -> str:
        if ChallengeEntry.of(game).is_duel:
            return tr("{game} duel", game=game.rules.name)
        return tr("{game} challenge", game=game.rules.name)

    def heading(self, seat: Seat[Challenge]) -> Heading:
        return replace(super().heading(seat), figures=figures(seat.game, known_winnable=True))

    def board(self, seat: Seat[Challenge], note: str) -> Board:
        return replace(super().board(seat, note), lines=[_standing(seat.context, seat.caller.id)])

    def finish(self, seat: Seat[Challenge]) -> Finish:
        usual = super().finish(seat)
        if seat.context.is_decided:
            again = Control(REMATCH, seat.context.id).button(tr("Rematch"), ButtonStyle.success)
            usual = replace(usual, rows=[*rows(again), *usual.rows[1:]])
        return replace(usual, lines=[*usual.lines, _standing(seat.context, seat.caller.id)])


@control(Act.CHALLENGE)
async def post(request: Request) -> Screen:
    posted = await post_challenge(request.services, request.caller, request.game_id)
    return _post_screen(posted, Where.PUBLIC)


@control(Act.TAKE_CHALLENGE, enrols=True)
async def take(request: Request) -> Answer:
    seat = await take_challenge(request.services, request.caller, request.control.subject)
    return await _redrawn(request.services, seat.context), board_screen(seat)


@draws_post(ModeName.CHALLENGE)
async def current_post(services: Services, challenge_id: int) -> Screen:
    return await _redrawn(services, await find_challenge(services, challenge_id))


async def _redrawn(services: Services, challenge: Challenge) -> Screen:
    if challenge.is_duel:
        with for_everyone():
            return await duel_screen(services, challenge, Where.HERE)
    return _post_screen(challenge, Where.HERE)


def _post_screen(challenge: Challenge, where: Where) -> Screen:
    with for_everyone():
        lines = [*_introduction(challenge), *_results(challenge)]
        take = Control(Act.TAKE_CHALLENGE, challenge.id).button(tr("Beat it"), ButtonStyle.success)
        follows = Follows(challenge.id, challenge.revision)
        return Screen(["\n".join(lines), Row(take)], where, follows)


def _introduction(challenge: Challenge) -> list[str]:
    poster, rating = challenge.poster, challenge.deal.rating
    boast = tr("Beat this deal")
    if poster:
        # Translators: {count} is a number of moves.
        boast = tr_count(
            "I did this in {count}: beat it", "I did this in {count}: beat it", poster.moves
        )
    about = markup.dotted(
        challenge.deal.cards.rules.name,
        rating and level(rating.level),
        challenge.deal.par and par(rating),
        poster and tr("from {name}", name=_name(challenge, poster)),
    )
    lines = [f"## ⚔️ {boast}", f"-# {about}"]
    if poster and rating and rating.proved and poster.moves == rating.par:
        lines.append("-# " + tr("No win is shorter, so the best you can do is tie."))
    if challenge.solution_shown:
        why = tr("A race's replay shows this win, so every result counts as assisted.")
        if not challenge.deal.cards.rules.is_open:
            why = tr(
                "A deal number or a public game has shown these face-down cards, so every result "
                "counts as assisted."
            )
        lines.append(f"-# {why}")
    return lines


def _results(challenge: Challenge) -> list[str]:
    standings = challenge.standings
    lines = []
    for rank, one in standings[:_ROWS]:
        result = _name(challenge, one), markup.moves(one.moves), one.assisted and tr("assisted")
        lines.append(f"{markup.place(rank)} {markup.dotted(*result)}")
    unlisted, statuses = len(standings[_ROWS:]), [one.status for one in challenge.entrants]
    playing, gave_up = statuses.count(Status.PLAYING), statuses.count(Status.GIVEN_UP)
    rest = markup.dotted(
        unlisted and tr_count("{count} more won", "{count} more won", unlisted),
        playing and tr_count("{count} playing", "{count} playing", playing),
        gave_up and tr_count("{count} gave up", "{count} gave up", gave_up),
    )
    return [*lines, f"-# {rest}"] if rest else lines


def _name(challenge: Challenge, entrant: Entrant) -> str:
    if challenge.by_team and entrant == challenge.poster:
        return tr("{name} and friends", name=markup.name(entrant.name))
    return markup.name(entrant.name)


def _standing(challenge: Challenge, player_id: int) -> str:
    """Return the line on a taker's own board that gives the target and their rank."""
    if challenge.is_decided:
        return verdict(challenge)
    if challenge.closes_at:
        other = next(one for one in challenge.entrants if one.player_id != player_id)
        against = tr("against {name}", name=markup.name(other.name))
        ends = tr("ends {when}", when=format_dt(challenge.closes_at, "R"))
        return "⚔️ " + markup.dotted(against, ends)
    if challenge.is_duel:
        return "⚔️ " + tr("This duel has closed.")
    rank = next((rank for rank, one in challenge.standings if one.player_id == player_id), None)
    poster = challenge.poster
    # Translators: {count} is a number of moves.
    target = poster and tr_count("{count} to beat", "{count} to beat", poster.moves)
    place = rank and tr("you are #{rank}", rank=rank)
    return "⚔️ " + (markup.dotted(target, place) or tr_in("noun", "Challenge"))
