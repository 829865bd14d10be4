"""Speed, memory and error rates, measured."""
