"""The ready pictures of `trial.show`, as the general stage paints them."""
