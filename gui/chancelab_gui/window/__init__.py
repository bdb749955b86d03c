"""The window's frame: its sidebar, header, tabs and menus, with slots for features."""
