"""The code behind `overfit_metrics`. Nothing is imported here, so the command starts at once."""
