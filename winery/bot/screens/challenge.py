"""A challenge's public message."""

from discord import ButtonStyle

from winery.bot import markup
from winery.bot.controls import Act, Control, Row
from winery.bot.screen import Follows, Screen, Where
from winery.bot.screens.leaderboard import place
from winery.bot.screens.status import par
from winery.data.games import Status
from winery.engine.text import counted
from winery.play.together.challenge import Challenge

_ROWS = 10


def challenge_screen(challenge: Challenge, where: Where) -> Screen:
    poster, rating = challenge.poster, challenge.deal.rating
    boast = f"I did this in {poster.moves}: beat it" if poster else "Beat this deal"
    about = markup.facts(
        challenge.deal.cards.rules.name,
        rating and rating.difficulty,
        par(rating),
        poster and f"from {markup.name(poster.name)}",
    )
    lines = [f"## ⚔️ {boast}", f"-# {about}"]
    if poster and rating and rating.proved and poster.moves == rating.par:
        lines.append("-# That is proved shortest, so the best you can do is tie.")
    standings = challenge.standings
    lines += [
        f"{place(rank)} "
        + markup.facts(
            markup.name(one.name), counted(one.moves, "move"), one.assisted and "assisted"
        )
        for rank, one in standings[:_ROWS]
    ]
    statuses = [one.status for one in challenge.entrants]
    rest = markup.facts(
        len(standings) > _ROWS and f"{len(standings) - _ROWS} more won",
        Status.PLAYING in statuses and f"{statuses.count(Status.PLAYING)} playing",
        Status.GIVEN_UP in statuses and f"{statuses.count(Status.GIVEN_UP)} gave up",
    )
    take = Control(Act.TAKE_CHALLENGE, challenge.id).button("Beat it", ButtonStyle.success)
    text = "\n".join([*lines, f"-# {rest}"] if rest else lines)
    return Screen([text, Row(take)], where, Follows(challenge.id, challenge.revision))


def standing(challenge: Challenge, player_id: int) -> str:
    """A line for a taker's own board."""
    rank = next((rank for rank, one in challenge.standings if one.player_id == player_id), None)
    target = challenge.poster and f"{challenge.poster.moves} to beat"
    return "⚔️ " + (markup.facts(target, rank and f"you are #{rank}") or "Challenge")
