"""Pictures, animations and tables of whatever is on show, for the window and the command line alike."""
