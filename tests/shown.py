"""Reading a message as a player would, and Discord's limits on what may be sent."""

import re
from dataclasses import dataclass
from functools import cached_property

from winery.bot.display.controls import count_that_fit
from winery.bot.display.screen import FACES

BUTTON, SELECT, TEXT, GALLERY, FILE = 2, 3, 10, 12, 13
GREEN, MOVES_A_CARD = 3, ("tap", "instead", "shortcut")
"""Apart from those that send a card home, a screen has at most one green button."""
EPHEMERAL, COMPONENTS_V2 = 1 << 6, 1 << 15
CARD_OF_EMOJI = {face.name: str(face.card or "–×"[face.stuck]) for face in FACES}


def walk(components):
    for component in components:
        yield component
        inner = [component[key] for key in ("accessory", "component") if key in component]
        if inner := [*component.get("components", ()), *inner]:
            yield from walk(inner)


def read(control):
    """Its label, or the name of the card or arrow that it shows."""
    if "label" not in control:
        return CARD_OF_EMOJI[control["emoji"]["name"]]
    return "Redo" if control["label"] == "↷" else visible(control["label"])


def visible(label):
    return re.sub("[\ufe0e\u200a\u2060]", "", label)


@dataclass(frozen=True)
class Shown:
    """A message at one moment. Later edits do not change it."""

    id: int
    components: list
    private: bool
    files: dict
    handle: object = None
    content: str = ""

    @cached_property
    def everything(self):
        return list(walk(self.components))

    def all(self, kind):
        return [component for component in self.everything if component["type"] == kind]

    @property
    def text(self):
        return self.content or "\n".join(component["content"] for component in self.all(TEXT))

    @property
    def plain(self):
        return re.sub(r"\\(.)", r"\1", self.text)

    @property
    def rows(self):
        rows = [row["components"] for row in self.components if row["type"] == 1]
        return [[read(b) for b in row] for row in rows if row[0]["type"] == BUTTON]

    @property
    def enabled(self):
        """The buttons that do something. The key of a stuck card only says why it is stuck."""
        live = [b for b in self.all(BUTTON) if not b.get("disabled")]
        return [read(b) for b in live if b["custom_id"].split(":")[1] != "nothing"]

    @property
    def alt(self):
        (gallery,) = self.all(GALLERY)
        return gallery["items"][0]["description"]

    def button(self, label):
        found = [b for b in self.all(BUTTON) if read(b) == label]
        assert found, f"no {label} button under: {self.text} {self.rows}"
        return found[0]

    def option(self, label):
        """The id of the menu that offers this, and its value."""
        for menu in self.all(SELECT):
            for option in menu["options"]:
                if read(option).startswith(label.replace("\ufe0e", "")):
                    return menu["custom_id"], option["value"]
        raise AssertionError(f"no menu offers {label}")


def check_message(body, files):
    """Fail unless Discord would take this new or edited message, and it could ping nobody."""
    shown = Shown(0, body.get("components", []), False, files, content=body.get("content") or "")
    everything = shown.everything
    if body.get("flags", 0) & COMPONENTS_V2:
        assert not shown.content
    else:
        assert 0 < len(shown.content) <= 2000
        assert [row["type"] for row in shown.components] in [[1] * n for n in range(6)]
    mentions = dict(body["allowed_mentions"])
    assert [f"<@&{role}>" in shown.text for role in mentions.pop("roles", [])] in ([], [True])
    assert all(f"<@{user}>" in shown.text for user in mentions.pop("users", []))
    assert mentions == {"parse": []}
    assert everything or shown.content
    assert len(everything) <= 40
    assert sum(len(component["content"]) for component in shown.all(TEXT)) <= 4000
    assert all(component["content"].strip() for component in shown.all(TEXT))
    ids = [component["custom_id"] for component in everything if "custom_id" in component]
    assert len(set(ids)) == len(ids)
    assert all(0 < len(custom_id) <= 100 for custom_id in ids)
    assert all(0 < len(row["components"]) <= 5 for row in shown.all(1))
    labels = [b["label"] for b in shown.all(BUTTON) if "label" in b or "emoji" not in b]
    assert all(0 < len(label) <= 34 for label in labels)
    assert not any(re.search("[♣♦♥♠](?!\ufe0e)", label) for label in labels)
    for row in shown.all(1):
        said = [visible(b.get("label", "")) for b in row["components"] if b["type"] == BUTTON]
        assert count_that_fit(said) == len(said), said
    green = [b for b in shown.all(BUTTON) if b["style"] == GREEN]
    assert len([b for b in green if b["custom_id"].split(":")[1] not in MOVES_A_CARD]) <= 1
    for menu in shown.all(SELECT):
        values = [option["value"] for option in menu["options"]]
        assert 0 < len(set(values)) == len(values) <= 25
        assert len(menu["placeholder"]) <= 150
        for option in menu["options"]:
            assert all(len(option.get(key) or "") <= 100 for key in ("label", "description"))
    items = [item for gallery in shown.all(GALLERY) for item in gallery["items"]]
    assert all(0 < len(item["description"]) <= 1024 for item in items)
    urls = [item["media"]["url"] for item in items] + [f["file"]["url"] for f in shown.all(FILE)]
    assert sorted(urls) == sorted(f"attachment://{name}" for name in files)
    assert all(re.fullmatch(r"[\w.-]+", name, re.ASCII) for name in files)
    assert all(len(data) <= 10 * 2**20 for data in files.values())


def check_callback(body, files):
    kind, data = body["type"], body.get("data")
    if kind in (4, 7):
        check_message(data, files)
    elif kind == 8:
        assert len(data["choices"]) <= 25
        assert all(0 < len(c[key]) <= 100 for c in data["choices"] for key in ("name", "value"))
    elif kind == 9:
        assert len(data["title"]) <= 45
        for label in data["components"]:
            assert len(label["label"]) <= 45
            assert len(label["description"]) <= 100
            assert len(label["component"]["placeholder"]) <= 100
    if kind == 7:
        assert len(data["attachments"]) == len(files), "an edit must drop the old picture"


def check_commands(commands):
    def size(node):
        assert re.fullmatch(r"[a-z_-]{1,32}", node["name"])
        assert 0 < len(node["description"]) <= 100
        options, choices = node.get("options", []), node.get("choices", [])
        assert max(len(options), len(choices)) <= 25
        own = node["name"] + node["description"] + "".join(c["name"] + c["value"] for c in choices)
        return len(own) + sum(map(size, options))

    typed = [command for command in commands if command["type"] == 1]
    assert all(size(command) <= 8000 for command in typed)
    in_menus = [command for command in commands if command not in typed]
    assert all(len(one["name"]) <= 32 and not one.get("description") for one in in_menus)
