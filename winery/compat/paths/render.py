"""Old paths under `winery.render`."""

MOVED: dict[str, dict[str, str]] = {
    "render.arrows": {"*": "render.sprites.arrows"},
    "render.cards": {"*": "render.sprites.cards"},
    "render.courts": {"*": "render.sprites.courts"},
    "render.mosaic": {"*": "render.encoding.mosaic"},
    "render.ornaments": {"*": "render.sprites.ornaments"},
    "render.palette": {"*": "render.encoding.palette"},
    "render.piles": {"*": "render.sprites.piles"},
    "render.png": {"*": "render.encoding.png"},
    "render.sheet": {"*": "render.sprites.drawing"},
    "render.suits": {"*": "render.sprites.suits"},
    "render.table": {"*": "render.sprites.table"},
    "render.victory": {"*": "render.sprites.victory"},
}
