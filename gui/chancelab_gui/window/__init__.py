"""The main window, and the parts that it wires together."""
