"""Make the rendered pages work with no network and no server."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path

# Where conda-forge puts MathJax, on Unix and on Windows, and where pip does.
MATHJAX_FOLDERS = (
    Path(sys.prefix, "lib/mathjax"),
    Path(sys.prefix, "Library/lib/mathjax"),
    Path(sysconfig.get_path("purelib"), "mathjax/static/mathjax"),
)

# Patterns and their replacements, by file. A page opened from disk may load a plain script, but
# may neither load a module nor fetch a file.
EDITS = {
    "**/*.html": {
        # Quarto adds these to pages with maths or HTML output. The book uses none of them.
        r'<script src="https://[^"]*(?:polyfill|require|jquery)[^"]*"[^>]*></script>': "",
        r"<script[^>]*>define\('jquery'.*?</script>": "",
        r'(<script src="[^"]*quarto-html/[^"]*") type="module"': r"\1 defer",
    },
    # The braces keep the module's names to itself.
    "site_libs/quarto-html/quarto.js": {
        r"(?s)\Aimport \* as tabsets [^\n]*(.*)tabsets\.init\(\);(.*)": r'"use strict";{\1\2}',
    },
    "site_libs/quarto-html/tabsets/tabsets.js": {
        r"(?s)export (function init\(.*)": r"(\1)();",
    },
    "site_libs/quarto-search/quarto-search.js": {
        r'window\.location\.protocol === "file:" && !shownWarning': "false",
        r'fetch\(offsetURL\("search\.json"\)\)': """new Promise((resolve, onerror) =>
            document.head.append(Object.assign(document.createElement("script"), {
              src: offsetURL("search.js"),
              onload: () => resolve(Response.json(window.searchIndex)),
              onerror,
            })))""",
    },
}


def copy_mathjax(book: Path) -> None:
    """Put MathJax beside the pages. This build is one file, with its fonts inside."""
    scripts = [folder / "es5/tex-svg-full.js" for folder in MATHJAX_FOLDERS]
    script = next(filter(Path.exists, scripts), None)
    if script is None:
        sys.exit(f"MathJax is not installed in {sys.prefix}. Render with `make book`.")
    (book / "site_libs/mathjax").mkdir(parents=True, exist_ok=True)
    shutil.copy(script, book / "site_libs/mathjax")


def make_self_contained(book: Path) -> None:
    """Edit a rendered book in place. Doing so twice changes nothing more."""
    copy_mathjax(book)
    index = (book / "search.json").read_text("utf-8")
    (book / "search.js").write_text(f"window.searchIndex = {index};", "utf-8")
    for files, edits in EDITS.items():
        for path in book.glob(files):
            text = original = path.read_text("utf-8")
            for pattern, replacement in edits.items():
                text = re.sub(pattern, replacement, text)
            if text != original:
                path.write_text(text, "utf-8")
