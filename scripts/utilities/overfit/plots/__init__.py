"""Each figure once, for the book, the slides, the labs and the report alike."""
