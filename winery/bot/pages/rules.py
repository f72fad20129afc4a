"""The rules of a game, in a screenful."""

from contextlib import suppress
from functools import cache
from itertools import count

from discord import ButtonStyle, app_commands

from winery.bot.board.position import position_part
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.games import game_options
from winery.bot.display.options import GAME_CHOICES, WHICH_GAME
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game
from winery.data.playing.players import Player
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.lessons import lessons_for
from winery.engine.notation.descriptions import describe_rules, describe_strategy
from winery.engine.rules import WINERY, Rules, find_rules
from winery.engine.taps import Landing, all_choices, landing
from winery.play.game.seats import find_seat
from winery.play.players.settings import preferences
from winery.render.board import Scene

_TIPS = "tips"
_BUTTONS = "Green buttons go home, blue build, grey use a free space."


@command("rules", "How to play")
@app_commands.describe(game=WHICH_GAME)
@app_commands.choices(game=GAME_CHOICES)
async def show(request: Request, game: str = WINERY.id) -> Screen:
    player = await preferences(request.club, request.caller)
    return _screen(find_rules(game), player, None, Where.PRIVATE)


@control(Act.RULES, Act.RULES_PAGE)
async def open_page(request: Request) -> Screen:
    """The page links back to its board, or to the game last touched if the button names none."""
    opens, board = request.control.act is Act.RULES, None
    if opens or request.game_id:
        with suppress(Refusal):
            board = (await find_seat(request.club, request.caller, request.game_id)).game
    player = await preferences(request.club, request.caller)
    game, _, page = request.chosen.partition(" ")
    if page == _TIPS:
        return _tips_screen(find_rules(game), board)
    return _screen(find_rules(game), player, board, Where.PRIVATE if opens else Where.HERE)


def _next_steps(rules: Rules, board: Game | None) -> list[Button]:
    play = Control(Act.NEW, board.id if board else 0, 0, rules.id).button(
        "Play", ButtonStyle.success
    )
    if board is None:
        return [play]
    back = Control.on(board, Act.BRING_DOWN).button("Back to my game", ButtonStyle.primary)
    return [back] if board.rules == rules else [back, play]


def _screen(rules: Rules, player: Player, board: Game | None, where: Where) -> Screen:
    example = _example(rules)
    learn = [Control(Act.LEARN, detail=rules.id).button("Learn")] if lessons_for(rules) else []
    page = Control(Act.RULES_PAGE, board.id if board else 0)
    tips = page._replace(detail=f"{rules.id} {_TIPS}").button("Tips")
    return Screen(
        [
            f"### How to play {rules.name}\n{_bullets(describe_rules(rules))}",
            position_part(
                Scene.of(example, four_colour=player.four_colour), player, f"rules-{rules.id}"
            ),
            f"-# {_BUTTONS}",
            page.menu("Another game", game_options(rules)),
            *rows(*_next_steps(rules, board), *learn, tips),
        ],
        where,
    )


def _tips_screen(rules: Rules, board: Game | None) -> Screen:
    back = Control(Act.RULES_PAGE, board.id if board else 0, 0, rules.id).button("Rules")
    text = f"### To win more at {rules.name}\n{_bullets(describe_strategy(rules))}"
    return Screen([text, *rows(*_next_steps(rules, board), back)], Where.HERE)


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)


@cache
def _example(rules: Rules) -> History:
    """The first numbered deal that opens with a card built on another."""
    starts = (History(deal(rules, number)) for number in count(1))
    return next(
        start.play(move, autoplay=False)
        for start in starts
        for move in all_choices(start.position)
        if landing(start.position, move.to) is Landing.BUILD
    )
