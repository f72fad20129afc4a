"""Old paths under `winery.data`."""

MOVED: dict[str, dict[str, str]] = {
    "data.backup": {"*": "data.storage.backup"},
    "data.batches": {"*": "data.storage.batches"},
    "data.challenges": {"*": "data.groups.challenges"},
    "data.copying": {"*": "data.storage.copying"},
    "data.dailies": {"*": "data.playing.dailies", "points_between": "compat.data"},
    "data.database": {"*": "data.storage.database"},
    "data.engines": {"*": "data.storage.connecting"},
    "data.entrants": {"*": "data.groups.entrants"},
    "data.facts": {
        "read_fact": "data.installation:recall",
        "settle_fact": "data.installation:remember_first",
        "write_fact": "data.installation:remember",
    },
    "data.games": {"*": "data.playing.games", "Mode": "data.playing.games:ModeName"},
    "data.inspection": {"*": "data.storage.inspection"},
    "data.migrate": {"*": "data.storage.migrate"},
    "data.players": {"*": "data.playing.players"},
    "data.posts": {"*": "data.sending.posts"},
    "data.races": {"*": "data.groups.races"},
    "data.servers": {"*": "data.server.servers"},
    "data.sqlite_driver": {"*": "data.storage.sqlite_driver"},
    "data.standings": {"*": "data.server.standings", "set_scores": "compat.data"},
    "data.stock": {"*": "data.playing.stock"},
    "data.values": {"*": "data.records"},
}
