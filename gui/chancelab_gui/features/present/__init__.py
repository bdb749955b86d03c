"""Showing an experiment to a class: the full screen, the clicker and the guess."""
