"""Results in a notebook: as HTML with pictures, and as pandas frames. Loaded only when one is shown."""
