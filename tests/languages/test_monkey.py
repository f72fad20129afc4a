"""Random play in each language, and in one whose text is marked."""

import os
import re

import pytest

from tests.languages.made_up import english_in
from tests.monkey.head_start import head_start
from tests.monkey.monkey import JUNK, Monkey
from tests.monkey.test_monkey import play
from tests.room import Room
from winery.play.players.fingerprints import installation_secret
from winery.play.players.zones import COMMON
from winery.play.server.settings import change_server
from winery.words import languages

SEEDS = range(1, 1 + int(os.environ.get("MONKEY_SEEDS", "3")))
NAMES = {
    "Ada",
    "Bruno",
    "Chen",
    "Staff",
    "cards",
    "English",
    "UTC",
    "Freecells",
    "Toronto",
    "friday",
}
NAMES |= set(re.findall("[A-Za-z]+", " ".join([*COMMON, *JUNK])))


class Polyglot(Monkey):
    """It leaves the language as it is, and keeps all that it is shown."""

    def selection(self, menu):
        is_language = "language:" in menu["custom_id"]
        return [self.language] if is_language else super().selection(menu)

    async def fill_in(self, actor, result):
        if result.modal:
            self.forms.append(result.modal)
        await super().fill_in(actor, result)

    async def inspect(self, answers_player):
        await super().inspect(answers_player)
        for _, shown, _ in list(self.messages.values())[-4:]:
            if shown.id > self.last_in_english:
                self.seen.append([*shown.components, {"content": shown.content}])


async def walk_in(language, room, locales, seed, steps, caplog):
    """Gives the faults, and the components of all that was shown."""
    monkey, faults = Polyglot(room, seed), {}
    monkey.language, monkey.forms, monkey.seen = language, [], []
    await installation_secret(room.services)
    if seed % 2:
        await head_start(room, monkey.players)
        await room.wait(minutes=2)
    stored = [id_ for channel in room.env.backend.messages.values() for id_ in channel]
    monkey.last_in_english = max(stored, default=0)
    locales.clear()
    locales.default_factory = lambda: language.replace("_", "-").replace("es", "es-419")
    await change_server(room.services, room.guild.id, language=language)
    await monkey.inspect(answers_player=False)
    await play(monkey, seed, caplog, faults, steps)
    return faults, [*monkey.seen, *([form] for form in monkey.forms)]


@pytest.mark.parametrize(
    ("seed", "steps"), [(2, 20), *(pytest.param(n, 250, marks=pytest.mark.slow) for n in SEEDS)]
)
async def test_no_sentence_is_unmarked(
    only_the_made_up_language,
    locales,
    migrated_url,
    remembering_solver,
    monkeypatch,
    caplog,
    seed,
    steps,
):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 600)
    monkeypatch.setattr(Room, "_check_what_was_sent", lambda room: None)  # Its rows are too wide.
    async with Room(migrated_url, remembering_solver) as room:
        faults, seen = await walk_in(only_the_made_up_language, room, locales, seed, steps, caplog)
    unmarked = sorted({text for components in seen for text in english_in(components, NAMES)})
    if faults or unmarked:
        pytest.fail("\n".join([*faults.values(), *unmarked]), pytrace=False)
    assert sum("⟦" in str(components) for components in seen) > steps


@pytest.mark.slow
@pytest.mark.parametrize("language", languages()[1:])
async def test_discords_limits_hold_in_each_language(locales, room, caplog, language):
    faults, seen = await walk_in(language, room, locales, languages().index(language), 150, caplog)
    assert "\n\n".join(faults.values()) == ""
    assert seen
