from tests.languages.conftest import locales

__all__ = ["locales"]
