"""Old paths under `winery.engine`."""

MOVED: dict[str, dict[str, str]] = {
    "engine.board_lines": {
        "*": "engine.notation.board_lines",
        "Draft": "engine.notation.board_lines:ParsedBoard",
        "read_draft": "engine.notation.board_lines:parse_board",
    },
    "engine.board_piles": {
        "*": "engine.notation.board_piles",
        "Layout": "engine.notation.board_piles:Arrangement",
        "layouts": "compat.engine",
    },
    "engine.board_readings": {
        "*": "engine.notation.board_readings",
        "board_alone": "engine.notation.board_readings:extract_board",
    },
    "engine.board_text": {
        "*": "engine.notation.board_text",
        "LARGEST_BOARD": "engine.notation.board_readings",
        "doubt": "engine.notation.board_text:describe_ambiguity",
    },
    "engine.dead_ends": {"*": "engine.analysis.dead_ends"},
    "engine.finishing": {
        "*": "engine.analysis.finishing",
        "MOST_BLOCKERS": "engine.analysis.finishing:MAX_BLOCKERS",
    },
    "engine.history": {"MOST_MOVES": "engine.history:MAX_MOVES"},
    "engine.likeness": {
        "*": "engine.analysis.deal_identity",
        "footprint": "engine.analysis.deal_identity:deal_key",
    },
    "engine.move_text": {
        "*": "engine.notation.move_text",
        "FORMS": "engine.notation.move_text:ACCEPTED_FORMS",
        "Step": "engine.notation.move_text:TypedMove",
        "Term": "engine.notation.move_text:SourceOrTarget",
        "moves_alone": "engine.notation.move_text:extract_moves",
        "name_step": "compat.engine",
        "read_steps": "engine.notation.move_text:read_typed_moves",
    },
    "engine.moves": {"MOST_PILES": "engine.moves:MAX_PILES"},
    "engine.pace": {"*": "engine.analysis.pace"},
    "engine.puzzles": {"TAPS": "engine.puzzles:TAPS_BY_GRADE"},
    "engine.reasons": {
        "*": "engine.analysis.reasons",
        "reason": "engine.analysis.reasons:explain_first_move",
    },
    "engine.runs": {"*": "engine.analysis.runs", "carry": "engine.analysis.runs:move_run"},
    "engine.shortcuts": {
        "*": "engine.analysis.shortcuts",
        "Kind": "engine.analysis.shortcuts:ShortcutKind",
    },
    "engine.standard_notation": {"*": "engine.notation.standard_notation"},
    "engine.typed": {"*": "engine.notation.typed_lines"},
    "engine.words": {"*": "engine.notation.descriptions"},
}
