"""The Chancelab application: window, stages, plots, export and command line."""
