"""Old paths under `winery.bot`."""

MOVED: dict[str, dict[str, str]] = {
    "bot.backoff": {"*": "play.runtime.startup", "Starts": "play.runtime.startup:CrashLoopGuard"},
    "bot.client": {"*": "bot.core.client"},
    "bot.controls": {"*": "bot.display.controls"},
    "bot.door": {"Door": "compat.bot"},
    "bot.live": {"*": "bot.hosting.live"},
    "bot.posts": {"*": "compat.bot"},
    "bot.recaps": {"*": "compat.bot"},
    "bot.screen": {"*": "bot.display.screen", "Screen": "compat.bot"},
    "bot.screens": {},
    "bot.screens.keypad": {"*": "compat.bot"},
    "bot.settings": {"*": "bot.hosting.config"},
}
