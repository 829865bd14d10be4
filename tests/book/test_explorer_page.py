import os

import pytest

from overfit.course.explorer import Explorer, lucky_ceiling, lucky_mean
from publish.browser import PHONE, chromium, find_chromium

pytestmark = pytest.mark.skipif(
    not (find_chromium() or os.environ.get("CI")), reason="needs Chromium or Chrome"
)


@pytest.fixture(scope="module")
def explorer_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def explorer(explorer_browser, tmp_path):
    """The explorer alone on a phone-sized page, which may ask for nothing and throw nothing."""
    file = tmp_path / "explorer.html"
    file.write_text(f"<!doctype html><meta charset=utf-8>{Explorer()._repr_html_()}", "utf-8")
    page, requests, errors = explorer_browser.new_page(viewport=PHONE, offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert (requests, errors) == ([file.as_uri()], [])


def assert_shows(page, trials, years, rho):
    for name, value in {"Trials": trials, "Years of data": years, "Correlation": rho}.items():
        assert page.get_by_role("slider", name=name).get_attribute("aria-valuetext") == f"{value:,}"
    mean, ceiling = lucky_mean(trials, years, rho), lucky_ceiling(trials, years, rho)
    reading = page.get_by_role("status").inner_text()
    assert f"averages {mean:.2f}." in reading
    assert f"beats {ceiling:.2f}." in reading
    filled, outline = (
        page.locator(f".chosen .{bar}").bounding_box()["height"] for bar in ("mean", "ceiling")
    )
    assert filled / outline == pytest.approx(mean / ceiling, abs=0.03)


def test_the_keyboard_moves_every_slider_to_the_toolkits_numbers(explorer):
    assert_shows(explorer, 200, 5, 0)
    for keys, setting in [
        (["Tab", "End"], (10_000, 5, 0)),
        (["Tab", "ArrowLeft"], (10_000, 3, 0)),
        (["Tab", "ArrowRight", "ArrowRight"], (10_000, 3, 0.2)),
        (["End", "Shift+Tab", "Shift+Tab", "Home"], (1, 3, 0.9)),
    ]:
        for key in keys:
            explorer.keyboard.press(key)
        assert_shows(explorer, *setting)


def test_it_fits_a_phone_and_stays_off_paper(explorer):
    assert explorer.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert explorer.get_by_role("group").is_visible()
    explorer.emulate_media(media="print")
    assert not explorer.get_by_role("group").is_visible()
