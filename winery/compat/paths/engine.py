"""Old paths under `winery.engine`."""

MOVED: dict[str, dict[str, str]] = {
    "engine.board_lines": {"*": "engine.notation.board_lines"},
    "engine.board_piles": {"*": "engine.notation.board_piles"},
    "engine.board_readings": {"*": "engine.notation.board_readings"},
    "engine.board_text": {"*": "engine.notation.board_text"},
    "engine.dead_ends": {"*": "engine.analysis.dead_ends"},
    "engine.finishing": {"*": "engine.analysis.finishing"},
    "engine.likeness": {"*": "engine.analysis.deal_identity"},
    "engine.move_text": {"*": "engine.notation.move_text"},
    "engine.pace": {"*": "engine.analysis.pace"},
    "engine.reasons": {"*": "engine.analysis.reasons"},
    "engine.runs": {"*": "engine.analysis.runs"},
    "engine.shortcuts": {"*": "engine.analysis.shortcuts"},
    "engine.standard_notation": {"*": "engine.notation.standard_notation"},
    "engine.typed": {"*": "engine.notation.typed_lines"},
    "engine.words": {"*": "engine.notation.descriptions"},
}
