"""Small widgets that the whole application shares."""
