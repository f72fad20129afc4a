"""What an option suggests while its text cannot be read."""

from discord.app_commands import Choice

from winery.engine.errors import Refusal

_LONGEST = 100


def refused(refusal: Refusal, typed: str) -> list[Choice[str]]:
    """It shows the reason, and taking it sends the text as it was typed."""
    return [Choice(name=refusal.words[:_LONGEST], value=typed[:_LONGEST])]
