"""Old paths under `winery.render`."""

MOVED: dict[str, dict[str, str]] = {
    "render.arrows": {"*": "render.sprites.arrows"},
    "render.board": {"frame_round": "compat.render", "lay_table": "compat.render"},
    "render.cards": {
        "*": "render.sprites.cards",
        "blank_card": "compat.render",
        "stub": "render.sprites.cards:card_top",
    },
    "render.courts": {"*": "render.sprites.courts"},
    "render.layout": {"Layout": "render.layout:BoardLayout"},
    "render.mosaic": {
        "*": "render.encoding.mosaic",
        "cut": "render.encoding.mosaic:split_background",
    },
    "render.ornaments": {"*": "render.sprites.ornaments"},
    "render.palette": {
        "*": "render.encoding.palette",
        "reduce": "render.encoding.palette:to_palette",
    },
    "render.piles": {"*": "render.sprites.piles"},
    "render.png": {"*": "render.encoding.png"},
    "render.replay": {"LARGEST": "render.replay:MAX_BYTES"},
    "render.sheet": {
        "*": "render.sprites.drawing",
        "Face": "render.sprites.drawing:Typeface",
        "placed": "render.sprites.drawing:transformed",
    },
    "render.suits": {"*": "render.sprites.suits", "ink": "render.sprites.suits:suit_colour"},
    "render.table": {
        "*": "render.sprites.table",
        "bare_table": "render.sprites.table:empty_table",
        **dict.fromkeys(("Badge", "glass", "pile_number"), "compat.render"),
    },
    "render.victory": {"*": "render.sprites.victory"},
}
