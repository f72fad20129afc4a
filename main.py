"""Starts Winery from its uploaded files, as a hosting panel does: `python main.py`.

With no arguments it runs the bot. With any, it is the `winery` command.
"""

import os
import subprocess
import sys
import sysconfig
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent


def use_the_panels_libraries() -> None:
    """Let this process and the solver's worker import what `pip --prefix .local` installed."""
    prefix = dict.fromkeys(("base", "platbase"), str(HERE / ".local"))
    folders = [sysconfig.get_path(kind, vars=prefix) for kind in ("purelib", "platlib")]
    sys.path[1:1] = folders
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*folders, os.getenv("PYTHONPATH")]))


def install_libraries() -> None:
    """Run pip with its downloads kept here, since they do not fit in a panel's 100 MB `/tmp`."""
    print("Installing Winery's libraries. This takes a few minutes, once.", flush=True)
    install = "-m pip install --no-cache-dir --no-warn-script-location --prefix .local"
    with TemporaryDirectory(prefix=".installing-", dir=HERE) as downloads:
        command = [sys.executable, *install.split(), "-r", "requirements.txt"]
        if subprocess.call(command, env=os.environ | {"TMPDIR": downloads}):
            sys.exit("The libraries could not be installed, for the reason above.")
    invalidate_caches()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Winery needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    os.chdir(HERE)
    use_the_panels_libraries()
    if not all(map(find_spec, ("discord", "numba", "typer"))):
        install_libraries()

    from winery.cli.main import main

    sys.argv[1:] = sys.argv[1:] or ["run"]
    main()
