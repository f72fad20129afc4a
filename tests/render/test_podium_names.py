import pytest

from tests.render.test_podium import podium


@pytest.mark.parametrize("name", ["Наташа", "さくら", "민준7", "민준 7", "Наташа K", "🍷7"])
def test_the_place_stands_in_for_a_name_that_cannot_be_drawn(name):
    assert podium(1, name=name) == podium(1, name="1st place")


@pytest.mark.parametrize(("rank", "drawn"), [(2, "2nd place"), (3, "3rd place")])
def test_each_step_has_its_own_stand_in(rank, drawn):
    assert podium(rank, name="さくら") == podium(rank, name=drawn)


def test_a_name_that_is_a_number_is_drawn():
    assert podium(1, name="007") != podium(1, name="")
