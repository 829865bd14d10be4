"""The edits to Quarto's scripts, on a stand-in for a rendered book."""

import pytest

from publish import book as publish_book
from publish.offline import make_self_contained

MAIN = "site_libs/quarto-html/quarto.js"
SEARCH = "site_libs/quarto-search/quarto-search.js"
FILES = {
    "index.html": f'<script src="{MAIN}" type="module"></script>',
    MAIN: 'import * as tabsets from "./tabsets/tabsets.js";\ntabsets.init();\n',
    "site_libs/quarto-html/tabsets/tabsets.js": "export function init() {}\n",
    SEARCH: 'window.location.protocol === "file:" && !shownWarning;fetch(offsetURL("search.json"))',
}


def finish(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    make_self_contained(folder)
    return {name: (folder / name).read_text("utf-8") for name in files}


def test_a_lone_chapter_with_no_search_index_is_edited_once(tmp_path, capsys):
    once = finish(tmp_path, FILES)
    assert all(once[name] != FILES[name] for name in FILES)
    assert (tmp_path / "search.js").read_text("utf-8") == "window.searchIndex = [];"
    assert finish(tmp_path, once) == once
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "files",
    [
        FILES | {MAIN: FILES[MAIN] + 'import * as more from "./more.js";\n'},
        FILES | {SEARCH: "loadIndex()"},
        {name: text for name, text in FILES.items() if "tabsets" not in name},
    ],
    ids=["another-import", "another-search", "a-missing-script"],
)
def test_another_quartos_scripts_are_left_whole_with_one_message(tmp_path, capsys, files):
    assert finish(tmp_path, files) == files
    (message,) = capsys.readouterr().err.splitlines()
    assert "make preview" in message


def test_an_old_quarto_is_refused_before_the_pdf_is_begun(tmp_path, monkeypatch):
    monkeypatch.setattr(publish_book, "quarto_version", lambda: (1, 8, 27))
    with pytest.raises(SystemExit, match=r"needs Quarto 1\.9\.17 or later, and this is 1\.8\.27"):
        publish_book.render(tmp_path, pdf=True)
