"""The application: starts Qt, and puts the window and its features together."""
