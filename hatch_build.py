"""Puts the compiled catalogues into the wheel."""

from pathlib import Path
from tempfile import mkdtemp

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if version == "editable":
            return
        folder = Path(mkdtemp())
        for source in Path(self.root, "winery/words/catalogues").glob("*.po"):
            compiled = folder / source.with_suffix(".mo").name
            with source.open("rb") as po, compiled.open("wb") as mo:
                write_mo(mo, read_po(po))
            build_data["force_include"][str(compiled)] = f"winery/words/catalogues/{compiled.name}"
