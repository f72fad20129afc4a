"""A race's public message, from lobby to podium. It never shows a move until the race is over."""

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot import markup
from winery.bot.controls import Act, Button, Control, Row
from winery.bot.screen import Follows, Part, Screen, Where
from winery.bot.screens.leaderboard import place
from winery.bot.screens.replay import replay
from winery.data.entrants import Entrant
from winery.data.games import Game, Status
from winery.data.players import Player
from winery.data.races import Race, Stage
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.engine.text import counted, listed
from winery.play.policy import Seat
from winery.play.together.lobby import TIME_LIMITS
from winery.play.together.race import Field

_BAR = 10


def race_screen(field: Field, where: Where, winner: tuple[Entrant, Game] | None = None) -> Screen:
    race = field.race
    terms = markup.facts(_format(race.minutes), race.difficulty, "no hints")
    title = f"## 🏁 {GAMES[race.rules].name} race\n-# {terms}\n"
    rematch = _control(race, Act.REMATCH).button("Rematch", ButtonStyle.success)
    parts: list[Part]
    if race.stage == Stage.LOBBY:
        parts = _lobby(field, title)
        if where is Where.PRIVATE:
            parts.append("You are in. This copy does not update: press Refresh, or `/winery show`.")
    elif race.stage == Stage.RUNNING:
        parts = _running(field, title)
    elif race.stage == Stage.FINISHED:
        parts = [title + _podium(field), *_winners_replay(winner), Row(rematch)]
    else:
        again = _control(race, Act.REMATCH).button("New race", ButtonStyle.success)
        parts = [f"{title}This one was abandoned.", Row(again)]
    return Screen(parts, where, Follows(race.id, race.revision))


def my_board(race: Race) -> Button:
    return _control(race, Act.RACE_BOARD).button("My board", ButtonStyle.success)


def standings_button(race: Race) -> Button:
    return Control(Act.RACE, race.id, detail="aside").button("Standings")


def is_racing(seat: Seat) -> bool:
    return isinstance(seat.context, Field) and seat.context.is_on


def standing(field: Field, player_id: int) -> str:
    """A racer's place, in a line for their own board."""
    rank = next((rank for rank, one in field.standings if one.player_id == player_id), None)
    mine = rank and f"#{rank} of {max(len(field.entrants), rank)}"
    if not field.is_on:
        winners = _winners(field)
        over = f"{winners[0]} won the race" if len(winners) == 1 else "The race is over"
        return markup.facts(f"🏁 {over}", mine)
    return markup.facts(
        f"🏁 {mine}", field.race.minutes and f"ends {format_dt(field.ends_at, 'R')}"
    )


def _control(race: Race, act: Act) -> Control:
    return Control(act, race.id)


def _format(minutes: int | None) -> str:
    return f"Fewest moves in {minutes} minutes" if minutes else "First to finish"


def _lobby(field: Field, title: str) -> list[Part]:
    race = field.race
    names = [
        f"{n}. {markup.name(one.name)}{' (host)' * (n == 1)}"
        for n, one in enumerate(field.entrants, 1)
    ]
    code = f"-# From elsewhere: `/winery join {race.code}`"
    formats = (
        SelectOption(
            label=_format(minutes), value=str(minutes or 0), default=minutes == race.minutes
        )
        for minutes in (None, *TIME_LIMITS)
    )
    return [
        title + "\n".join(names),
        code,
        _control(race, Act.RACE_FORMAT).menu("How it is won", formats),
        Row(
            _control(race, Act.JOIN).button("Join", ButtonStyle.success),
            _control(race, Act.LEAVE).button("Leave"),
            _control(race, Act.START).button("Start", ButtonStyle.primary),
            _control(race, Act.RACE).button("Refresh"),
        ),
    ]


def _running(field: Field, title: str) -> list[Part]:
    race = field.race
    assert race.starts_at
    if field.is_counting_down:
        clock = f"**Starts {format_dt(race.starts_at, 'R')}.** Then press My board."
    elif race.minutes:
        clock = f"**Go!** Time is up {format_dt(field.ends_at, 'R')}."
    else:
        clock = "**Go!** Press My board."
    lines = [f"{_bar(one)} {markup.name(one.name)}{_done(one)}" for _, one in field.standings]
    # Nothing final lies under Start, in case of a double tap; a racer gives up on their own board.
    buttons = Row(my_board(race), _control(race, Act.RACE).button("Refresh"))
    return [title + "\n".join([clock, *lines]), buttons]


def _bar(entrant: Entrant) -> str:
    full = _BAR * entrant.cards_home // len(DECK)
    return f"`{'█' * full}{'░' * (_BAR - full)} {entrant.cards_home:2}`"


def _done(entrant: Entrant) -> str:
    if entrant.status == Status.WON:
        return f" · won in {entrant.moves}"
    return " · gave up" if entrant.status == Status.GIVEN_UP else ""


def _winners(field: Field) -> list[str]:
    firsts = (one for rank, one in field.standings if rank == 1)
    return [markup.name(one.name) for one in firsts if one.status == Status.WON]


def _podium(field: Field) -> str:
    standings, winners = field.standings, _winners(field)
    if len(winners) > 3:
        headline = f"**{len(winners)} racers tie!**"
    elif winners:
        headline = f"**{listed(winners)} {'wins' if len(winners) == 1 else 'tie'}!**"
    elif not standings or standings[0][0] > 1:
        headline = "**The winner has left.**"
    else:
        headline = "**Nobody finished,** so cards home decide."
    lines = [f"{place(rank)} {markup.name(one.name)} · {_result(one)}" for rank, one in standings]
    return "\n".join([headline, *lines])


def _result(entrant: Entrant) -> str:
    if entrant.status == Status.WON:
        return markup.facts(counted(entrant.moves, "move"), markup.duration(entrant.seconds))
    return f"{entrant.cards_home} home"


def _winners_replay(winner: tuple[Entrant, Game] | None) -> list[Part]:
    if winner is None:
        return []
    entrant, game = winner
    return [replay(game.history, "the winner's game", Player(entrant.player_id))]
