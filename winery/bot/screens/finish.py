"""What a board says and offers once its game is over."""

from discord import ButtonStyle

from winery.bot.controls import Act, Control, Row
from winery.bot.screens import challenge, coop, daily, race, status
from winery.bot.screens.keypad import new_deal
from winery.play.daily.days import is_live
from winery.play.daily.policy import DailyFinish
from winery.play.policy import Seat
from winery.play.together.challenge import Challenge
from winery.play.together.coop import Crew
from winery.play.together.race import Field


def finish(seat: Seat) -> tuple[str, list[Row]]:
    game, lines = seat.game, [status.finish(seat.game)]
    first = new_deal(game).button("Play again", ButtonStyle.success)
    extras = [Control.on(game, Act.EXPORT).button("Export")]
    if not is_live(game.day, seat.now):
        extras.insert(0, Control.on(game, Act.SAME_DEAL).button("Same deal"))
        if game.position.is_won:
            extras.insert(0, Control.on(game, Act.CHALLENGE).button("Challenge"))
    more = [Row(*extras)]
    match seat.context:
        case DailyFinish() as result:
            lines.append(daily.finish_text(seat, result))
            first = Control.on(game, Act.SHARE).button("Share", ButtonStyle.success)
            more = daily.finish_buttons(seat, result) + (
                [] if is_live(game.day, seat.now) else more
            )
        case Field() as field:
            lines.append(race.standing(field, seat.caller.id))
            standings = race.standings_button(field.race)
            if field.is_on:
                return "\n".join(lines), [Row(standings)]
            first = Control(Act.REMATCH, field.race.id).button("Rematch", ButtonStyle.success)
            more = [Row(standings, *extras[:2])]
        case Crew() as crew:
            lines.append(coop.roll_call(seat, crew))
        case Challenge() as taken:
            lines.append(challenge.standing(taken, seat.caller.id))
    looking_back = (
        Control.on(game, Act.REVIEW).button("Review", ButtonStyle.primary),
        Control.on(game, Act.REPLAY).button("Replay", enabled=bool(game.history.turns)),
    )
    return "\n".join(filter(None, lines)), [Row(first, *looking_back), *more]
