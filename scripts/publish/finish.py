"""Quarto runs this after a render: make the pages self-contained, then check them."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from .links import problems

# Quarto adds a polyfill to pages with maths, and require.js and jQuery to pages with HTML output.
UNNEEDED_SCRIPTS = re.compile(
    r'<script src="https://[^"]*(?:polyfill|require|jquery)[^"]*"[^>]*></script>'
    r"|<script[^>]*>define\('jquery'.*?</script>"
)
# Where conda-forge puts MathJax, on Unix and on Windows, and where pip does.
MATHJAX_FOLDERS = (
    Path(sys.prefix, "lib/mathjax"),
    Path(sys.prefix, "Library/lib/mathjax"),
    Path(sysconfig.get_path("purelib"), "mathjax/static/mathjax"),
)


def copy_mathjax(book: Path) -> None:
    """Put MathJax beside the pages. This build is one file, with its fonts inside."""
    scripts = [folder / "es5/tex-svg-full.js" for folder in MATHJAX_FOLDERS]
    script = next(filter(Path.exists, scripts), None)
    if script is None:
        sys.exit(f"MathJax is not installed in {sys.prefix}. Render with `make book`.")
    (book / "site_libs/mathjax").mkdir(parents=True, exist_ok=True)
    shutil.copy(script, book / "site_libs/mathjax")


def main() -> None:
    book = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
    pages = list(book.rglob("*.html"))
    if not pages:
        return
    copy_mathjax(book)
    for page in pages:
        text, count = UNNEEDED_SCRIPTS.subn("", page.read_text("utf-8"))
        if count:
            page.write_text(text, "utf-8")
    # A chapter rendered alone cannot resolve its references to the others.
    if os.environ.get("QUARTO_PROJECT_RENDER_ALL") and (found := problems(book)):
        sys.exit("\n".join(["The book has faults:", *found]))


if __name__ == "__main__":
    main()
