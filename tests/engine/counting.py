"""Counts the work of reading, as function calls and as the steps of regular expressions."""

import re
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from re import _compiler, _parser

from winery.engine.errors import Refusal


def calls(read, text):
    count = 0

    def profile(_frame, event, _argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(profile)
    try:
        with suppress(Refusal):
            read(text)
    finally:
        sys.setprofile(None)
    return count


def pattern_steps(read, text, monkeypatch):
    """For each pattern that the engine uses, how many steps a backtracking matcher takes."""
    steps = Counter()

    class Counted:
        def __init__(self, pattern):
            self.real = pattern

        def __getattr__(self, method):
            def call(*arguments, **options):
                subject = arguments[1] if method == "sub" else arguments[0]
                steps[self.real.pattern] += _steps(self.real, method, subject)
                return getattr(self.real, method)(*arguments, **options)

            return call

    compiled = re._compile
    with monkeypatch.context() as patch, suppress(Refusal):
        for name, module in list(sys.modules.items()):
            for key, value in vars(module).items() if name.startswith("winery.engine") else ():
                if isinstance(value, re.Pattern):
                    patch.setattr(module, key, Counted(value))
        patch.setattr(re, "_compile", lambda *arguments: Counted(compiled(*arguments)))
        read(text)
    return steps


_parsed = cache(_parser.parse)


@cache
def _leaf(node, flags):
    """One character or anchor, which `re` itself can test."""
    return _compiler.compile(_parser.SubPattern(_parser.State(), [node]), flags).match


@cache
def _steps(pattern, method, text):
    """References to groups are taken to match, which changes no order of growth."""
    steps = 0

    def ends(nodes, at):
        nonlocal steps
        steps += 1
        if not nodes:
            yield at
            return
        for end in node_ends(*nodes[0], at):
            yield from ends(nodes[1:], end)

    def repeats(least, most, nodes, at):
        for end in ends(nodes, at) if most else ():
            if end > at:
                yield from repeats(least - 1, most - 1, nodes, end)
        if least <= 0:
            yield at

    def node_ends(kind, value, at):
        match kind.name:
            case "SUBPATTERN":
                yield from ends(value[-1].data, at)
            case "BRANCH":
                for branch in value[1]:
                    yield from ends(branch.data, at)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                for end in repeats(*value[:2], value[2].data, at):
                    yield end
                    if kind.name == "POSSESSIVE_REPEAT":
                        break
            case "ASSERT" | "ASSERT_NOT":
                start = at if value[0] > 0 else at - value[1].getwidth()[0]
                found = start >= 0 and next(ends(value[1].data, start), None) is not None
                yield from [at] * (found == (kind.name == "ASSERT"))
            case "GROUPREF" | "GROUPREF_EXISTS":
                yield at
            case _:
                node = kind, tuple(value) if isinstance(value, list) else value
                if found := _leaf(node, pattern.flags)(text, at):
                    yield found.end()

    at = 0
    while at <= len(text):
        found = ends(_parsed(pattern.pattern, pattern.flags).data, at)
        end = next((end for end in found if method != "fullmatch" or end == len(text)), None)
        if method.endswith("match") or (method == "search" and end is not None):
            break
        at = max(end or 0, at + 1)
    return steps
