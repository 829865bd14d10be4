"""The steps around `quarto render`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
