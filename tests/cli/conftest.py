import pytest

from winery.cli.main import main


@pytest.fixture
def winery(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder. Gives status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["winery", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run
