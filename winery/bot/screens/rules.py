"""The rules of a game, in a screenful."""

from functools import cache
from itertools import count

from discord import ButtonStyle, SelectOption

from winery.bot import markup
from winery.bot.controls import Act, Control, rows
from winery.bot.screen import Screen, Where
from winery.bot.screens.table import table
from winery.data.players import Player
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import GAMES, Rules
from winery.engine.taps import Landing, all_choices, landing
from winery.engine.words import describe_rules
from winery.play.daily.deals import DAILY_GAMES
from winery.play.daily.scoring import RULE
from winery.render.board import Scene

_BUTTONS = (
    "**One tap is one move.** A green button sends its card home, a blue one builds, a grey one "
    "parks. If you meant another place, press its `→` button. Undo is free.\n"
    "**Par** is the shortest win known, and ★ marks one proved shortest. A hint makes a game "
    "*assisted*."
)


def rules_screen(rules: Rules, player: Player, where: Where) -> Screen:
    example = _example(rules)
    move = example.turns[-1][0]
    card, base = (markup.cards(str(one)) for one in (move.card, example.previous.tops[move.to]))
    games = (SelectOption(label=g.name, value=g.id, default=g == rules) for g in GAMES.values())
    return Screen(
        [
            f"## {rules.name}\n" + "\n".join(f"- {point}" for point in describe_rules(rules)),
            table(Scene.of(example, four_colour=player.four_colour), player, f"rules-{rules.id}"),
            f"-# Here {card} has just moved from {example.previous.place_of(move.card)} "
            f"onto {base} in {move.to}.",
            _BUTTONS,
            *(
                [f"**The daily** is one ranked try at the same deal for all.\n-# {RULE}"]
                if rules in DAILY_GAMES
                else []
            ),
            Control(Act.RULES_PAGE).menu("Another game", games),
            *rows(Control(Act.NEW, detail=rules.id).button("Play", ButtonStyle.success)),
        ],
        where,
    )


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
