"""Turns `play`, and the helpers that draw, into a flat graph in which each draw is a step of its own."""
