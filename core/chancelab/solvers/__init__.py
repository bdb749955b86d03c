"""Exact mathematics too long for a puzzle's own module, or shared by several."""
