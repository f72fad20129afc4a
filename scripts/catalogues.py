"""Brings every catalogue up to date with the source, and starts one for each language named.

python -m scripts.catalogues [CODE…]
"""

import ast
import sys
import tomllib
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

import winery
from winery.words import CATALOGUES

PACKAGE = Path(winery.__file__).parent
_NOTE = "# Translators: "


def source_messages() -> Catalog:
    """Babel's own extractor does not see a call inside an f-string before Python 3.12."""
    template = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):
        place, lines = [(path.relative_to(PACKAGE).as_posix(), None)], path.read_text().splitlines()
        for call, name, texts in _marked_calls("\n".join(lines)):
            context = texts.pop(0) if name == "tr_in" else None
            is_plural = name == "tr_count" or any(one.arg == "count" for one in call.keywords)
            message = (texts[0], texts[-1]) if is_plural else texts[0]
            notes = _note_above(lines, call.lineno)
            template.add(message, locations=place, auto_comments=notes, context=context)
    for lesson in tomllib.loads((PACKAGE / "engine/lessons.toml").read_text())["lesson"]:
        texts = [lesson[key] for key in ("title", "sentence", "praise")]
        for text in (*texts, *lesson.get("mistakes", {}).values()):
            template.add(text, locations=[("engine/lessons.toml", None)])
    for message in template:
        message.flags.discard("python-format")  # A percent sign is only ever itself.
    return template


def _marked_calls(source: str) -> Iterator[tuple[ast.Call, str, list[str]]]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        if (name := getattr(call.func, "id", "")) in ("tr", "tr_in", "tr_count"):
            literals = takewhile(lambda node: isinstance(node, ast.Constant), call.args)
            if texts := [literal.value for literal in literals]:
                yield call, name, texts


def _note_above(lines: list[str], number: int) -> list[str]:
    above = (line.strip() for line in reversed(lines[: number - 1]))
    comment = list(takewhile(lambda line: line.startswith("#"), above))[::-1]
    text = " ".join(line.removeprefix(_NOTE).removeprefix("# ") for line in comment)
    return [text] if comment and comment[0].startswith(_NOTE) else []


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, locale=path.stem, abort_invalid=True)


def write_catalogue(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def new_catalogue(language: str) -> Catalog:
    comment = "# Winery. Put this language's glossary here."
    return Catalog(language, project="Winery", header_comment=comment, fuzzy=False)


def main(new_languages: list[str]) -> None:
    template = source_messages()
    for path in {*CATALOGUES.glob("*.po"), *(CATALOGUES / f"{one}.po" for one in new_languages)}:
        catalogue = read_catalogue(path) if path.exists() else new_catalogue(path.stem)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write_catalogue(catalogue, path)


if __name__ == "__main__":
    main(sys.argv[1:])
