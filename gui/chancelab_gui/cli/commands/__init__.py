"""One module per command, named after it. Each exposes a click `command` and imports late."""
