"""Where each released name now lives.

A row is `old module: {old name: new module}`. The name `*` stands for every other name, and
`new module:name` is for a name that changed too. A package has an empty row.
"""

from winery.compat.paths import bot, data, engine, play, render, solver

MOVED = bot.MOVED | data.MOVED | engine.MOVED | play.MOVED | render.MOVED | solver.MOVED
