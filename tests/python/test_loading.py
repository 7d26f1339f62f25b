import pytest

import sg


def root_of(path):
    return sg.load(path).infer(shape=1)["A"][0]


def test_every_standard_grammar_loads():
    names = sg.standard_grammars()
    assert "std.curves" in names
    assert all(sg.load(name).symbols for name in names)


def test_load_remembers_until_a_file_changes(tmp_path):
    main, part = tmp_path / "main.sg", tmp_path / "part.sg"
    main.write_text('import "part.sg";')
    part.write_text("symbol A: (x) root 0.1;")
    first = sg.load(main)
    assert sg.load(str(main)) is first
    part.write_text("symbol A: (x) root 0.3;")
    assert root_of(main) == pytest.approx(0.3)
    second = sg.load(main)
    sg.clear_cache()
    assert sg.load(main) is not second
    part.unlink()
    with pytest.raises(sg.GrammarError, match="import-not-found"):
        sg.load(main)


def test_relative_names_follow_the_current_folder(tmp_path, monkeypatch):
    for root in (0.1, 0.3):
        (tmp_path / str(root)).mkdir()
        monkeypatch.chdir(tmp_path / str(root))
        (tmp_path / str(root) / "a.sg").write_text(f"symbol A: (x) root {root};")
        assert root_of("a.sg") == pytest.approx(root)
        assert sg.compile('import "a.sg";').infer(shape=1)["A"][0] == pytest.approx(root)


def test_weights_that_appear_are_noticed(tmp_path):
    path = tmp_path / "a.sg"
    path.write_text('symbol A: (x) root 0.1; observe A ~ histogram() from "a.weights";')
    first = sg.load(path)
    assert sg.load(path) is first
    (tmp_path / "a.weights").write_text("not weights")
    with pytest.raises(sg.GrammarError, match=r"a\.weights: "):
        sg.load(path).infer([1.0])
