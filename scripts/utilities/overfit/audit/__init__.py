"""From a file of returns to a verdict and its report."""
