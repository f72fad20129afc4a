"""A division's table. It is always private, since it lists those who have not won too."""

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.daily import parts
from winery.bot.modes.daily.parts import play_button
from winery.play.modes.daily.attempts import local_today
from winery.play.server.divisions.drawing import SMALLEST, is_settled
from winery.play.server.divisions.reports import division_table
from winery.play.server.divisions.tables import FEWEST_DIVISIONS, Division, DivisionEntry
from winery.words import tr, tr_count, written_date

_THIS_WEEK, _LAST_WEEK = "week", "last-week"


@control(Act.DIVISION, enrols=True)
async def show(request: Request) -> Screen:
    match request.chosen.split():
        case []:
            return await division_screen(request, Where.PRIVATE, last_week=False)
        case [week, number] if number.isdecimal():
            return await division_screen(
                request, Where.ASIDE, last_week=week == _LAST_WEEK, number=int(number)
            )
    raise UnknownControl


async def division_screen(
    request: Request, where: Where, *, last_week: bool, number: int = 0
) -> Screen:
    """Number 0 is the caller's own division."""
    services, caller = request.services, request.caller
    today = await local_today(services, caller)
    week, division = await division_table(
        services, caller, today, last_week=last_week, number=number
    )
    other_week = _button(tr("This week") if last_week else tr("Last week"), not last_week, 0)
    if division is None:
        fewest = FEWEST_DIVISIONS * SMALLEST
        text = (
            tr("There were no divisions here last week.")
            if last_week
            else tr_count(
                "Divisions begin once {count} person here has played a daily in a week.",
                "Divisions begin once {count} people here have played a daily in a week.",
                fewest,
            )
        )
        return Screen([text, *rows(play_button(), other_week)], where)

    dates = tr("Week of {date}", date=written_date(week.monday, "d MMM"))
    lines = [
        "## "
        + tr("Division {number} of {total}", number=division.number, total=division.divisions),
        "-# " + markup.dotted(dates, tr("your best game a day, on five days")),
        *(_line(entry, own=entry.player_id == caller.id) for entry in division.entries),
    ]
    if not (last_week or number or division.entry(caller.id)):
        lines.append("-# " + tr("Play any daily to join a division this week."))
    if not is_settled(week, services.now()):
        lines.append(
            "-# " + tr("Some players may change division once Sunday has ended everywhere.")
        )
    buttons = [*rows(play_button(), other_week), *rows(*_neighbours(division, last_week))]
    return Screen(["\n".join(lines), *buttons], where)


def _line(entry: DivisionEntry, *, own: bool) -> str:
    name = parts.player_name(entry.name, own=own)
    place = markup.place(entry.rank, medal=entry.has_won) if entry.score else "`–`"
    return f"{place} {name} · {parts.points(entry.score)}"


def _neighbours(division: Division, last_week: bool) -> list[Button]:
    numbers = (division.number - 1, division.number + 1)
    return [
        _button(tr("Division {number}", number=n), last_week, n)
        for n in numbers
        if 1 <= n <= division.divisions
    ]


def _button(label: str, last_week: bool, number: int) -> Button:
    week = _LAST_WEEK if last_week else _THIS_WEEK
    return Control(Act.DIVISION, detail=f"{week} {number}").button(label)
