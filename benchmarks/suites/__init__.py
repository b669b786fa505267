"""One module for each suite, with a function `run(settings)` that yields tables."""
