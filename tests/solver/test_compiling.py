from winery.solver.kernel.compiling import _cache_folder


def test_a_change_in_any_subfolder_of_the_kernel_names_a_new_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    module = tmp_path / "kernel" / "search" / "best_first.py"
    module.parent.mkdir(parents=True)
    folders = []
    for source in ("LIMIT = 1", "LIMIT = 2", "LIMIT = 1"):
        module.write_text(source)
        folders.append(_cache_folder(tmp_path / "kernel"))
    assert folders[0] == folders[2] != folders[1]
