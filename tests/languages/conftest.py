from collections import defaultdict

import pytest
from simcord import interactions

from tests.languages import made_up


@pytest.fixture
def locales(monkeypatch):
    """Each user's Discord locale, by id. simcord itself always says en-US."""
    chosen, payload_of = defaultdict(lambda: "en-US"), interactions.base_payload

    def with_locale(*arguments, **options):
        record, payload = payload_of(*arguments, **options)
        user = (payload.get("member") or payload)["user"]
        return record, payload | {"locale": chosen[int(user["id"])]}

    monkeypatch.setattr(interactions, "base_payload", with_locale)
    return chosen


@pytest.fixture(scope="session")
def made_up_folder(tmp_path_factory):
    made_up.write_into(folder := tmp_path_factory.mktemp("catalogues"))
    return folder


@pytest.fixture
def only_the_made_up_language(made_up_folder, monkeypatch):
    """It is added as any language is, by one `.po` file. Ask for it before `room`."""
    monkeypatch.setattr("winery.words.CATALOGUES", made_up_folder)
    made_up.forget_catalogues()
    yield made_up.CODE
    made_up.forget_catalogues()
