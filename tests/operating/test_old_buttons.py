import json

import pytest

from tests.loopback.people import Person
from tests.released import SAMPLES, restored


@pytest.fixture(params=SAMPLES, ids=lambda path: path.stem)
def sample(request):
    return request.param


@pytest.fixture
def database_url(sample, tmp_path):
    return restored(sample, tmp_path)


async def test_the_buttons_that_a_released_version_left_still_work(discord, connected, sample):
    for button in json.loads(sample.with_suffix(".json").read_text()):
        person = Person(discord, button["player"], button["channel"])
        shown = await person.click(await person.slash("rules"), button["id"])
        assert button["says"] in shown.text
