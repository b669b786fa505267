"""One module for each kind of output. Each has `emit(library)`, which maps paths to texts."""
