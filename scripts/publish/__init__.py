"""The steps around `quarto render`."""
