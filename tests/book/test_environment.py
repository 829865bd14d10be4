import sys

import pytest
import yaml

import environment
from publish import ROOT


def test_the_pins_read_without_yaml_are_those_of_the_file():
    text = (ROOT / "environment.yml").read_text("utf-8")
    *conda, pip, libraries = yaml.safe_load(text)["dependencies"]
    assert pip == "pip"
    assert environment.read_pins(text) == (dict(pin.split("=") for pin in conda), libraries["pip"])


def test_a_step_runs_again_only_after_a_change_or_a_failure(tmp_path):
    log, stamp = tmp_path / "log", tmp_path / "stamp"
    step = [sys.executable, "-c", f"open({str(log)!r}, 'a').write('x')"]
    with pytest.raises(SystemExit):
        environment.run_once([sys.executable, "-c", "exit(3)"], stamp, "pins")
    for inputs in ["pins", "pins", "new pins"]:
        environment.run_once(step, stamp, inputs)
    assert log.read_text() == "xx"


def test_an_unknown_installer_is_named(monkeypatch):
    monkeypatch.setenv("BOOK_INSTALLER", "poetry")
    with pytest.raises(SystemExit, match="poetry"):
        environment.choose_installer()
