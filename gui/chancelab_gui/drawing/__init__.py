"""Pictures as functions of plain data: the theme, the kit, stages, plots, Explain pages and figures."""
