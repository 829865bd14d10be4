"""Find what is broken in the built pages: links, citations, cross-references, outside requests."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

# How Quarto and Pandoc mark what they could not resolve.
UNRESOLVED = {
    "cross-reference": re.compile(r'(?:<strong>\?@|quarto-unresolved-ref">\??)([^<]+)'),
    "citation": re.compile(r"<strong>([^<\s]+)\?</strong>"),
    "setting": re.compile(r"\?(?:meta|var):([\w.]+)"),
}
CITATION = re.compile(r'<span class="citation".*?</span>', re.DOTALL)


class Page(HTMLParser):
    """The ids of one page, the addresses it links to, and those it loads."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.text = path.read_text("utf-8")
        self.ids: set[str | None] = set()
        self.links: list[str] = []
        self.loads: list[str] = []
        self.feed(self.text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.ids.add(values.get("id"))
        if address := values.get("href") or values.get("src"):
            (self.links if tag == "a" else self.loads).append(address)

    def unresolved(self) -> Iterator[str]:
        """Each reference that the render left unanswered."""
        citations = "".join(CITATION.findall(self.text))
        for kind, pattern in UNRESOLVED.items():
            for name in pattern.findall(citations if kind == "citation" else self.text):
                yield f"unresolved {kind} {name}"


def _bad_addresses(path: Path, pages: dict[Path, Page], book: Path) -> Iterator[str]:
    page = pages[path]
    for address in page.links + page.loads:
        url = urlsplit(address)
        if url.netloc and address in page.loads:
            yield f"outside request {address}"
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        lost = url.fragment and target in pages and unquote(url.fragment) not in pages[target].ids
        if lost or not target.exists() or not target.is_relative_to(book):
            yield f"broken link {address}"


def problems(book: Path) -> list[str]:
    """Everything wrong with the pages under `book`, a line each."""
    book = book.resolve()
    pages = {path: Page(path) for path in book.rglob("*.html")}
    return sorted(
        {
            f"{path.relative_to(book).as_posix()}: {problem}"
            for path, page in pages.items()
            for problem in (*page.unresolved(), *_bad_addresses(path, pages, book))
        }
    )
