"""`/winery rules`: a game's rules on one screen, and its key and tips on another."""

from contextlib import suppress
from functools import cache
from itertools import count

from discord import ButtonStyle, app_commands

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.choices import GAME_CHOICES, MORE_GAMES, WHICH_GAME, game_options
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.game.message import position_part
from winery.bot.game.status import TIPS
from winery.data.game.games import Game
from winery.data.players.settings import Player
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.lessons import lessons_for
from winery.engine.notation.descriptions import describe_rules, describe_strategy
from winery.engine.rules import WINERY, Rules, find_rules
from winery.engine.taps import Landing, all_choices, base_choices, landing
from winery.play.game.seats import find_seat
from winery.play.players.settings import preferences
from winery.render.board import Scene
from winery.words import say, tr, tr_in

_KEY = "key"


@command("rules", tr("How to play"))
@app_commands.describe(game=WHICH_GAME)
@app_commands.choices(game=GAME_CHOICES)
async def show(request: Request, game: str = WINERY.id) -> Screen:
    player = await preferences(request.services, request.caller)
    return _screen(find_rules(game), player, None, Where.PRIVATE)


@control(Act.RULES, Act.RULES_PAGE)
async def open_page(request: Request) -> Screen:
    """Show a page that leads back to its board, or to the game last touched if it names none."""
    opens, board = request.control.act == Act.RULES, None
    if opens or request.game_id:
        with suppress(Refusal):
            board = (await find_seat(request.services, request.caller, request.game_id)).game
    player = await preferences(request.services, request.caller)
    game, _, page = request.chosen.partition(" ")
    if game == MORE_GAMES:
        choices = _page(board).menu(tr("Whose rules?"), game_options(lesser=True))
        back = _page(board, (board.rules if board else WINERY).id).button(tr("Back"))
        return Screen(["### " + tr("More games"), choices, *rows(back)], Where.HERE)
    if page == _KEY:
        return _key_screen(find_rules(game), player, board)
    return _screen(find_rules(game), player, board, Where.PRIVATE if opens else Where.HERE)


def _page(board: Game | None, which: str = "") -> Control:
    return Control(Act.RULES_PAGE, board.id if board else 0, detail=which)


def _next_steps(rules: Rules, board: Game | None) -> list[Button]:
    new = Control(Act.NEW, board.id if board else 0, detail=rules.id)
    play = new.button(tr_in("start a game", "Play"), ButtonStyle.success)
    if board is None:
        return [play]
    back = Control.on(board, Act.BRING_DOWN).button(tr("Back to my game"), ButtonStyle.primary)
    return [back] if board.rules == rules else [back, play]


def _screen(rules: Rules, player: Player, board: Game | None, where: Where) -> Screen:
    learn = [Control(Act.LEARN, detail=rules.id).button(tr("Learn"))] if lessons_for(rules) else []
    key = _page(board, f"{rules.id} {_KEY}").button(tr("Key and tips"))
    heading = tr("How to play {game}", game=rules.name)
    text = f"### {heading}\n{_bullets(describe_rules(rules))}"
    others = _page(board).menu(tr("Another game"), game_options(rules))
    buttons = rows(*_next_steps(rules, board), *learn, key)
    return Screen([text, _picture(rules, player), others, *buttons], where)


def _key_screen(rules: Rules, player: Player, board: Game | None) -> Screen:
    back = _page(board, rules.id).button(tr("Rules"))
    key = "\n".join(f"-# {line}" for line in key_to_markings(player, rules))
    # Translators: a key explains the markings in the picture of the board.
    heading = tr("Key to {game}", game=rules.name)
    tips = tr("**To win more**") + "\n" + _bullets(describe_strategy(rules))
    buttons = rows(*_next_steps(rules, board), back)
    return Screen([f"### {heading}", _picture(rules, player), key, tips, *buttons], Where.HERE)


def key_to_markings(player: Player, rules: Rules = WINERY) -> list[str]:
    """Explain the buttons and highlights that this player's boards show."""
    has_run = rules.is_open and not rules.moves_runs
    keys = [say(tip) for name, tip in TIPS.items() if name != "run" or has_run]
    keys.append(tr("A button with a dark or faded card cannot move it."))
    if player.text_only:
        return [*keys, tr("The cards that last moved are in [brackets].")]
    lines = [*keys, tr("A gold frame shows the last move, and a blue frame shows a hint.")]
    if player.marks:
        lines.append(tr("A card filled with its suit's colour goes home next, so dig it out."))
    return lines


def _picture(rules: Rules, player: Player) -> Part:
    scene = Scene.of(_example(rules), four_colour=player.four_colour, highlight_needed=player.marks)
    return position_part(scene, player, f"rules-{rules.id}")


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)


@cache
def _example(rules: Rules) -> History:
    """Return the first numbered deal that opens with a card built on another."""
    deals = (deal(rules, number) for number in count(1))
    starts = (History(cards.after(base_choices(cards)[:1])) for cards in deals)
    return next(
        start.play(move, autoplay=False)
        for start in starts
        for move in all_choices(start.position)
        if landing(start.position, move.to) is Landing.BUILD
    )
