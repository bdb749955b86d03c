"""Uses each bundle as its user would, in a home folder and on a screen of its own."""
