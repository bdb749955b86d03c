"""The Sweep tab: how the answer depends on one or two parameters."""
