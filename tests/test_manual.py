"""The manual's links lead somewhere, and the source files that it names exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"))


def anchors(page):
    """Return the anchor that GitHub gives each heading."""
    headings = found(r"(?m)^#+ (.+)", page)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_every_link_and_picture_resolves(page):
    links = found(r'(?:\]\(|src=")(?!https:)([^)"]+)', page)
    assert [link for link in links if not resolves(link, page)] == []


@each_page
def test_every_source_file_that_is_named_exists(page):
    paths = found(r"`([a-z_]+/[a-z_/]+\.(?:py|toml))`", page)
    assert [
        one for one in paths if not any(ROOT.glob(one)) and not any(ROOT.glob(f"winery/{one}"))
    ] == []
