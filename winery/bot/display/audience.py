"""A player's own screens are in their language, and what everyone shares is in the server's."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from winery.words import current_language, speaking

_shared_language = ContextVar[str | None]("shared language", default=None)


@contextmanager
def answering(own: str, shared: str) -> Iterator[None]:
    token = _shared_language.set(shared)
    try:
        with speaking(own):
            yield
    finally:
        _shared_language.reset(token)


def for_everyone() -> AbstractContextManager[None]:
    """Speak the server's language. Outside an answer, the language has been chosen already."""
    return speaking(_shared_language.get() or current_language())
