"""Winery with every call to SQLite going through aiosqlite's thread, for `benchmarks.load`."""

import runpy

from winery.data.storage.sqlite_driver import Driver

if __name__ == "__main__":
    del Driver._execute
    runpy.run_module("tests.loopback.launch", run_name="__main__")
