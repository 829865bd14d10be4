"""The wheel alone, in a clean environment outside the checkout, runs the labs and the command."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from overfit.course.gardens import simulate_garden

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "labs").glob("*.ipynb"))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a program of a new venv that has only the wheel and a Jupyter kernel."""
    folder = tmp_path_factory.mktemp("a student's laptop")
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    clean = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "JUPYTER", "CONDA"))
    }
    clean["PATH"] = os.pathsep.join([str(programs), os.defpath])

    def run(program, *arguments):
        command = [shutil.which(program, path=programs), *arguments]
        done = subprocess.run(command, cwd=folder, env=clean, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    run("python", "-m", "pip", "wheel", "--no-deps", ROOT)
    wheel = next(folder.glob("*.whl"))
    run("python", "-m", "pip", "install", "--no-compile", wheel, "ipykernel", "nbclient")
    assert str(ROOT) not in run("python", "-c", "import overfit; print(overfit.__file__)")
    return run


def test_the_command_audits_a_file(run, tmp_path):
    garden = simulate_garden(240, 20, n_edges=1, edge_sr=0.5, volatility=0.02, seed=0)
    frame = pd.DataFrame(garden.returns, pd.date_range("2000", periods=240, freq="ME"))
    frame.add_prefix("rule ").to_csv(tmp_path / "sweep.csv")
    options = ["--benchmark", "0", "--json", "--html", tmp_path / "report.html"]
    assert (
        json.loads(run("overfit", "audit", tmp_path / "sweep.csv", *options))["verdict"]
        == "promote"
    )
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_student_notebook_runs_untouched(run, notebook, tmp_path):
    copy = Path(shutil.copy(notebook, tmp_path))
    run("jupyter-execute", "--inplace", copy)
    executed = copy.read_text("utf-8")
    assert "Not attempted yet" in executed
    assert "image/png" in executed
