from io import BytesIO

import pytest
from PIL import Image

from winery.render.comparison import Win, draw_comparison, with_a_row


def drawn(*wins):
    return draw_comparison("Gentle daily, 2 Mar", "2 of 3 won", 81, wins)


def field(count, own):
    return [Win(rank, f"p{rank}", 80 + rank, own=rank == own) for rank in range(1, count + 1)]


@pytest.mark.parametrize(
    ("count", "own", "ranks"),
    [(6, 6, [1, 2, 3, 4, 5, 6]), (7, 2, [1, 2, 3, 4, 5]), (300, 137, [1, 2, 3, 4, 137])],
)
def test_the_viewer_always_has_a_row(count, own, ranks):
    wins = field(count, own)
    assert [win.rank for win in with_a_row(wins)] == ranks
    assert Image.open(BytesIO(drawn(*wins))).size == (1100, 700)


def test_a_name_outside_the_font_is_drawn_as_its_place():
    assert drawn(Win(2, "محمد", 70)) == drawn(Win(2, "2nd place", 70))


def test_an_assisted_win_is_marked_even_beyond_the_scale():
    assert drawn(Win(1, "W" * 32, 2000)) != drawn(Win(1, "W" * 32, 2000, assisted=True))
