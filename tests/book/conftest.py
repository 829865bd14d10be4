import pytest

from publish import ROOT


@pytest.fixture(scope="session")
def book():
    if not (ROOT / "_book/index.html").exists():
        pytest.fail("There is no _book to test. Run `make book` first.", pytrace=False)
    return ROOT / "_book"
