"""The values that everything else passes around: puzzles, parameters, measures, trials and results."""
