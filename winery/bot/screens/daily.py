"""A daily's finish, the result that is shared, and the morning recap."""

from discord.utils import format_dt

from winery.bot import markup
from winery.bot.controls import Act, Control, Row, rows
from winery.bot.screen import Screen, Where
from winery.bot.screens import status
from winery.bot.screens.leaderboard import entry_line, leaderboard_button, play_button
from winery.data.games import Game
from winery.engine.moves import HOME
from winery.engine.text import counted
from winery.play.daily.days import spell
from winery.play.daily.deals import DAILY_GAMES
from winery.play.daily.policy import DailyFinish
from winery.play.daily.recaps import Recap
from winery.play.policy import Seat

_SQUARES = 10
_PODIUM = 3


def finish_text(seat: Seat, finish: DailyFinish) -> str:
    if not finish.counted:
        standing = "This ended after its day had closed, so it does not change your result."
    else:
        among = "here" if seat.caller.server_id else "worldwide"
        rank = finish.rank and f"**#{finish.rank}** of {finish.players:,} {among} so far"
        best = (
            finish.cards_home > seat.game.position.cards_home and f"best {finish.cards_home} home"
        )
        standing = markup.facts(rank, best, counted(finish.points, "point"))
    next_deal = f"Next deal {format_dt(finish.next_deal, 'R')}"
    return f"{standing}\n{markup.facts(_streak(finish.streak), next_deal)}"


def finish_buttons(seat: Seat, finish: DailyFinish) -> list[Row]:
    game = seat.game
    buttons = [
        Row(
            leaderboard_button(game.rules),
            *(play_button(rules) for rules in DAILY_GAMES if rules != game.rules),
        ),
    ]
    if finish.first and not seat.player.public_name:
        buttons.append(Row(Control.on(game, Act.BE_NAMED).button("Name me on the global board")))
    return buttons


def share_screen(seat: Seat, finish: DailyFinish) -> Screen:
    """It names no card and no move."""
    game, moves = seat.game, len(seat.game.history.moves)
    if game.position.is_won and game.rating and game.rating.par:
        result = f"Won in {moves}, {status.against_par(moves, game.rating.par)}"
    else:
        result = f"{finish.cards_home} of 52 home"
    notes = (game.undos and counted(game.undos, "undo"), game.assisted and "assisted")
    lines = [
        f"**{status.title(game)}** · {markup.name(seat.caller.name)}",
        _strip(game),
        markup.facts(result, *notes, not finish.counted and "late"),
        _streak(finish.streak),
    ]
    play = Row(play_button(game.rules, "Play today's"), leaderboard_button(game.rules))
    return Screen(["\n".join(filter(None, lines)), play], Where.PUBLIC)


def recap_screen(recap: Recap) -> Screen:
    lines = [f"## 🍷 The dailies of {spell(recap.day)}"]
    for rules, page in recap.pages.items():
        lines.append(f"**{rules.name}** · {counted(page.players, 'player')}")
        lines += [entry_line(entry) for entry in page.entries if entry.rank <= _PODIUM]
    if recap.streak:
        lines.append(f"🔥 This server is on a {recap.streak}-day streak.")
    lines.append("-# Today's deals are ready.")
    return Screen(["\n".join(lines), *rows(*map(play_button, DAILY_GAMES))], Where.PUBLIC)


def _streak(days: int) -> str | None:
    return f"🔥 {days}-day streak" if days else None


def _strip(game: Game) -> str:
    """The game in tenths: purple for rearranging, green for cards going home, yellow for both."""
    line, squares = game.history.moves, ""
    for index in range(_SQUARES):
        if part := line[index * len(line) // _SQUARES : (index + 1) * len(line) // _SQUARES]:
            home = sum(move.to == HOME for move in part) / len(part)
            squares += "🟩" if home > 2 / 3 else "🟨" if home > 1 / 3 else "🟪"
    return squares + ("🍷" if game.position.is_won else "🥀")
