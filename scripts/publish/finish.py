"""Quarto runs this after a render: make the pages self-contained, then check them."""

import os
import re
import shutil
import sys
from pathlib import Path

# Quarto adds a polyfill to pages with maths, and require.js and jQuery to pages with HTML output.
UNNEEDED_SCRIPTS = re.compile(
    r'<script src="https://[^"]*(?:polyfill|require|jquery)[^"]*"[^>]*></script>'
    r"|<script[^>]*>define\('jquery'.*?</script>"
)


def main() -> None:
    book = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"])
    (book / "site_libs/mathjax").mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(sys.prefix, "lib/mathjax/es5/tex-svg-full.js"), book / "site_libs/mathjax")
    for page in book.rglob("*.html"):
        page.write_text(UNNEEDED_SCRIPTS.sub("", page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
