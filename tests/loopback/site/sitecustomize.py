"""On PYTHONPATH, this points an unchanged `python main.py` at the Discord in LOOPBACK_DISCORD."""

import os
import runpy
import sys
from pathlib import Path


def redirect(event, arguments):
    # Only by then has main.py made the libraries importable.
    if event == "import" and arguments[0] == "winery.cli.main":
        launch = runpy.run_path(str(Path(__file__).parents[1] / "launch.py"))
        for redirection in launch["redirections"](os.environ["LOOPBACK_DISCORD"]):
            setattr(*redirection)


sys.addaudithook(redirect)
