"""The steps of `reading`: from text to rows, to a table, to its layouts and to a tally."""
