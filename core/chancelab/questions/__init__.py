"""A user's own questions about an experiment. They are parsed, and never run as code."""
