"""Worker processes: whatever is slow, or is a user's own code, runs where it can be killed."""
