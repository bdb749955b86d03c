"""What the window shows, held in plain objects that widgets observe."""
