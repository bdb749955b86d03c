"""Where things are on disk, and how they are written safely."""
