"""An experiment or a lesson as one web page: recorded drawing and results, with a small player."""
