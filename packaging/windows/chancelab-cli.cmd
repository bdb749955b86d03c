@"%~dp0runtime\python.exe" -m chancelab_gui.cli %*
