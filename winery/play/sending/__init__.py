"""Deciding what must be sent. `winery.bot.sending` sends it."""
