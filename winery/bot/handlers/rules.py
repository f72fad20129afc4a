"""`/winery rules`."""

from winery.bot.call import Call
from winery.bot.screen import Screen, Where
from winery.bot.screens.rules import rules_screen
from winery.engine.rules import find_rules
from winery.play.people import preferences


async def show(call: Call, game: str, where: Where = Where.PRIVATE) -> Screen:
    return rules_screen(find_rules(game), await preferences(call.club, call.caller), where)


async def open_page(call: Call) -> Screen:
    return await show(call, call.chosen)


async def turn_page(call: Call) -> Screen:
    return await show(call, call.chosen, Where.HERE)
