"""Each kind of source, drawn as itself."""
