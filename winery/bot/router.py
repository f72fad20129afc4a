"""From a pressed control to its handler."""

from winery.bot.call import Answer, Call, Handler
from winery.bot.controls import Act, UnknownControl
from winery.bot.handlers import (
    advice,
    daily,
    games,
    moves,
    mydata,
    recap_setup,
    rules,
    settings,
    together,
    transfer,
)
from winery.play.people import greet

_HANDLERS: dict[Act, Handler] = {
    Act.TAP: moves.tap,
    Act.TAKE_BACK: moves.tap,
    Act.INSTEAD: moves.instead,
    Act.UNDO: moves.undo,
    Act.REDO: moves.redo,
    Act.RESTART: moves.restart,
    Act.GIVE_UP: moves.give_up,
    Act.TYPE: moves.open_form,
    Act.RETYPE: moves.open_form,
    Act.TYPED: moves.submit_form,
    Act.BOARD: games.back_to_board,
    Act.MORE: games.more,
    Act.ASK_GIVE_UP: games.ask_give_up,
    Act.SWITCH: games.switch,
    Act.SHOW: games.show,
    Act.NEW: games.new_deal,
    Act.SAME_DEAL: games.same_deal,
    Act.EXPORT: transfer.export,
    Act.IMPORT: transfer.reopen_import,
    Act.IMPORTED: transfer.submit_import,
    Act.RULES: rules.open_page,
    Act.RULES_PAGE: rules.turn_page,
    Act.SETTINGS: settings.show,
    Act.SET: settings.change,
    Act.HINT: advice.hint,
    Act.FOLLOW: moves.tap,
    Act.GO_BACK: moves.go_back,
    Act.REVIEW: advice.review,
    Act.BETTER: advice.better_move,
    Act.TRY_AGAIN: advice.try_again,
    Act.REPLAY: advice.replay,
    Act.REPLAY_PAR: advice.replay_par,
    Act.DAILY: daily.play_today,
    Act.SHARE: daily.share,
    Act.BE_NAMED: daily.be_named,
    Act.LEADERBOARD: daily.turn_leaderboard,
    Act.RECAP_CHANNEL: recap_setup.choose_channel,
    Act.MY_DATA: mydata.show,
    Act.ASK_ERASE: mydata.ask,
    Act.ERASE: mydata.erase,
    Act.RACE: together.refresh,
    Act.JOIN: together.join,
    Act.LEAVE: together.leave,
    Act.START: together.start,
    Act.RACE_FORMAT: together.choose_format,
    Act.RACE_BOARD: together.race_board,
    Act.REMATCH: together.rematch,
    Act.COOP: together.another_coop,
    Act.BRING_DOWN: games.bring_down,
    Act.CHALLENGE: together.challenge,
    Act.TAKE_CHALLENGE: together.take_challenge,
}
_WAYS_IN = (
    Act.NEW,
    Act.SAME_DEAL,
    Act.SHOW,
    Act.DAILY,
    Act.LEADERBOARD,
    Act.JOIN,
    Act.REMATCH,
    Act.COOP,
    Act.TAKE_CHALLENGE,
)
"""Buttons that may be someone's first use of the bot in a server. Taps are spared the look-up."""


async def route(call: Call) -> Answer:
    handler = _HANDLERS.get(call.control.act)
    if handler is None:
        raise UnknownControl
    if call.control.act in _WAYS_IN:
        await greet(call.club, call.caller)
    return await handler(call)
