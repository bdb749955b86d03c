"""The featured puzzles."""
