"""Old paths under `winery.bot`."""

MOVED: dict[str, dict[str, str]] = {
    "bot.backoff": {"*": "play.runtime.installation"},
    "bot.client": {"*": "bot.core.client"},
    "bot.controls": {"*": "bot.display.controls"},
    "bot.door": {"Door": "bot.core.admission:Admission"},
    "bot.live": {"*": "bot.hosting.live"},
    "bot.posts": {"*": "bot.sending.post_edits"},
    "bot.recaps": {"*": "bot.server.day_post"},
    "bot.screen": {"*": "bot.display.screen"},
    "bot.screens": {},
    "bot.screens.keypad": {"*": "compat.bot"},
    "bot.settings": {"*": "bot.hosting.config"},
}
