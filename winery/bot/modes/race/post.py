"""A race's public message, from lobby to podium. It never shows a move until the race is over."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from discord import ButtonStyle, SelectOption
from discord.utils import format_dt

from winery.bot.board.replay import replay
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Follows, Part, Picture, Screen, Where
from winery.data.groups.entrants import Entrant
from winery.data.groups.races import Race, Stage
from winery.data.playing.games import Game, Status
from winery.data.playing.players import Player
from winery.engine.cards import DECK
from winery.engine.rules import GAMES
from winery.engine.text import counted, listed
from winery.play.modes.race.lobby import SERIES, TIME_LIMITS
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.scores import Score
from winery.render.podium import Place, draw_podium

SPRINT = "sprint"
ASIDE = "aside"
"""On a button that is not on the post, and so must not redraw its own message as the post."""
_BAR = 10
_LEADERS = 10


@dataclass(frozen=True)
class Story:
    """All that the post tells."""

    state: RaceState
    scores: list[Score]
    last_round: list[Entrant]
    winning_game: Game | None
    viewer: int | None = None
    """Whose private copy it is."""


def race_screen(story: Story, where: Where) -> Screen:
    state, race = story.state, story.state.race
    round_ = race.rounds > 1 and f"round {race.round} of {race.rounds}"
    terms = markup.dotted(
        _format(race.minutes, race.sprint), not race.sprint and race.difficulty, round_, "no hints"
    )
    title = f"## 🏁 {GAMES[race.rules].name} race\n-# {terms}\n"
    parts: list[Part]
    if race.stage == Stage.LOBBY:
        parts = _lobby(story, title)
    elif race.stage == Stage.RUNNING:
        parts = _running(state, title)
    elif race.stage == Stage.FINISHED:
        parts = _finished(story, title)
    else:
        again = _control(race, Act.REMATCH).button("New race", ButtonStyle.success)
        parts = [f"{title}This one was abandoned.", *_score_so_far(story), *rows(again)]
    if race.score_id:
        parts += [
            f"You: #{one.rank} with {counted(one.points, 'point')}"
            for one in story.scores
            if one.player_id == story.viewer
        ]
    if where is Where.PRIVATE and race.stage == Stage.LOBBY and race.round == 1:
        parts.append("-# You will be told when it starts.")
    return Screen(
        parts, where, Follows(race.post, race.revision), stays_current=race.wakes_at is not None
    )


def my_board(race: Race, detail: str = "") -> Button:
    return Control(Act.RACE_BOARD, race.id, detail=detail).button("My board", ButtonStyle.success)


def winners(state: RaceState) -> list[str]:
    firsts = (one for rank, one in state.standings if rank == 1)
    return [
        markup.name(one.name)
        for one in firsts
        if one.status == Status.WON or (state.race.sprint and one.cards_home)
    ]


def _control(race: Race, act: Act) -> Control:
    return Control(act, race.id)


def _format(minutes: int | None, sprint: bool = False) -> str:
    if sprint:
        return "Sprint: most puzzles in 3 minutes"
    return f"Fewest moves in {minutes} minutes" if minutes else "First to finish"


def _leaders(lines: Iterable[str], count: int) -> list[str]:
    return [
        *list(lines)[:_LEADERS],
        *[f"-# and {count - _LEADERS} more, {count} in all"] * (count > _LEADERS),
    ]


def _lobby(story: Story, title: str) -> list[Part]:
    race, racers = story.state.race, story.state.entrants
    names = (
        f"{n}. {markup.name(one.name)}{' (host)' * (n == 1)}" for n, one in enumerate(racers, 1)
    )
    lines = _leaders(names, len(racers)) if race.round == 1 else [_last_round(story)]
    if when := race.scheduled_at:
        lines.insert(
            0,
            f"**Starts {format_dt(when, 'R')}**" + f" · {format_dt(when, 'F')}" * (race.round == 1),
        )
    formats = [
        SelectOption(
            label=_format(n), value=str(n or 0), default=n == race.minutes and not race.sprint
        )
        for n in (None, *TIME_LIMITS)
    ]
    formats.append(
        SelectOption(label=_format(None, sprint=True), value=SPRINT, default=race.sprint)
    )
    lengths = (
        SelectOption(
            label=f"A series of {n}" if n > 1 else "One deal",
            value=str(n),
            default=n == race.rounds,
        )
        for n in SERIES
    )
    menus = [
        _control(race, Act.RACE_FORMAT).menu("How it is won", formats),
        _control(race, Act.RACE_ROUNDS).menu("How many rounds", lengths),
    ]
    return [
        title + "\n".join(lines),
        *_score_so_far(story),
        f"-# From elsewhere: `/winery join {race.code}`",
        *(menus if race.round == 1 else ()),
        *rows(
            _control(race, Act.JOIN).button("Join", ButtonStyle.success),
            _control(race, Act.LEAVE).button("Leave"),
            _control(race, Act.START).button("Start", ButtonStyle.primary),
        ),
        *rows(
            _control(race, Act.RACE).button("Refresh"),
            _control(race, Act.SCHEDULE).button("Schedule"),
            _control(race, Act.ASK_CANCEL).button("Cancel"),
        ),
    ]


def _last_round(story: Story) -> str:
    firsts = markup.roll([markup.name(one.name) for one in story.last_round if one.rank == 1], 200)
    return f"Round {story.state.race.round - 1} went to {firsts or 'someone who has left'}."


def _score_so_far(story: Story, heading: str = "Score so far") -> list[Part]:
    lines = (
        f"{markup.place(one.rank, medal=one.points > 0)} {markup.name(one.name)} · "
        f"{counted(one.points, 'point')}"
        for one in story.scores
    )
    return (
        ["\n".join([f"**{heading}**", *_leaders(lines, len(story.scores))])] if story.scores else []
    )


def _running(state: RaceState, title: str) -> list[Part]:
    race, ends = state.race, format_dt(state.ends_at, "R")
    assert race.starts_at
    if state.is_counting_down:
        clock = f"**Starts {format_dt(race.starts_at, 'R')}.** Then press My board."
    elif race.closes_at:
        clock = f"**{next(iter(winners(state)), 'Someone')} wins!** The rest stop {ends}."
    elif state.is_timed:
        clock = f"**Go!** Time is up {ends}."
    else:
        clock = "**Go!** Press My board."
    lines = (f"{_bar(one, race)} {markup.name(one.name)}{_done(one)}" for _, one in state.standings)
    # Nothing final lies under Start, in case of a double tap; a racer gives up on their own board.
    buttons = rows(
        my_board(race),
        _control(race, Act.JOIN).button("Join"),
        _control(race, Act.RACE).button("Refresh"),
    )
    return [title + "\n".join([clock, *_leaders(lines, len(state.entrants))]), *buttons]


def _bar(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        return f"`{entrant.cards_home:2} solved`"
    full = _BAR * entrant.cards_home // len(DECK)
    return f"`{'█' * full}{'░' * (_BAR - full)} {entrant.cards_home:2}`"


def _done(entrant: Entrant) -> str:
    if entrant.status == Status.WON:
        return f" · won in {entrant.moves}"
    return " · gave up" if entrant.status == Status.GIVEN_UP else ""


def _finished(story: Story, title: str) -> list[Part]:
    race, parts = story.state.race, list[Part]()
    parts.append(title + _places(story.state))
    if race.score_id:
        parts += _score_so_far(story, "Final score" if race.rounds > 1 else "Score so far")
    if race.rounds > 1 and story.scores:
        places = [
            Place(one.rank, one.name, counted(one.points, "point"))
            for one in story.scores
            if one.rank <= 3
        ]
        draw = partial(
            draw_podium, "Race night", f"{GAMES[race.rules].name}, {race.rounds} rounds", places
        )
        parts.append(
            Picture(
                f"podium-{race.id:x}-{len(story.scores)}.png",
                draw,
                "The series' podium.",
                lambda: "-# Well raced.",
                slow=True,
            )
        )
    elif game := story.winning_game:
        parts.append(replay(game.history, "the winner's game", Player(game.owner_id)))
    return [*parts, *rows(_control(race, Act.REMATCH).button("Rematch", ButtonStyle.success))]


def _places(state: RaceState) -> str:
    standings, names = state.standings, winners(state)
    what = " the last round" * (state.race.rounds > 1)
    if len(names) > 3:
        headline = f"**{len(names)} racers tie!**"
    elif names:
        headline = f"**{listed(names)} {'wins' if len(names) == 1 else 'tie'}{what}!**"
    elif not standings or standings[0][0] > 1:
        headline = "**The winner has left.**"
    else:
        headline = "**Nobody finished,** so cards home decide."
    lines = (
        f"{markup.place(rank, medal=one.moves > 0 and one.status != Status.GIVEN_UP)} "
        f"{markup.name(one.name)} · {_result(one, state.race)}"
        for rank, one in standings
    )
    return "\n".join([headline, *_leaders(lines, len(standings))])


def _result(entrant: Entrant, race: Race) -> str:
    if race.sprint:
        return f"{entrant.cards_home} solved"
    if entrant.status == Status.WON:
        return markup.dotted(counted(entrant.moves, "move"), markup.duration(entrant.seconds))
    if entrant.status == Status.PLAYING and not entrant.moves:
        return "no moves"
    return f"{entrant.cards_home} home{_done(entrant)}"
