"""What is added to the window through its slots and menus. Each has a `feature` module that wires it in."""
