"""Results as plain tables, and tables as CSV, JSON, spreadsheet cells, Markdown and LaTeX."""

from chancelab.tables.builders import convergence_table, histogram_table, results_table, sweep_table
from chancelab.tables.questions import spread_table, two_way_table
from chancelab.tables.table import Cell, Table
from chancelab.tables.trials import MAX_TRIAL_ROWS, save_trials
from chancelab.tables.writers import WRITERS, save_table, to_csv, to_json, to_latex, to_markdown, to_tsv

__all__ = [
    "MAX_TRIAL_ROWS",
    "WRITERS",
    "Cell",
    "Table",
    "convergence_table",
    "histogram_table",
    "results_table",
    "save_table",
    "save_trials",
    "spread_table",
    "sweep_table",
    "to_csv",
    "to_json",
    "to_latex",
    "to_markdown",
    "to_tsv",
    "two_way_table",
]
