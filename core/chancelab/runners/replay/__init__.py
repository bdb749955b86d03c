"""The replay runner: plays one trial in plain Python and keeps its steps."""
