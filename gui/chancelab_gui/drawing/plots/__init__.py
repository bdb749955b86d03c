"""Live plots on pyqtgraph."""
