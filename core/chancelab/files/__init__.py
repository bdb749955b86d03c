"""Users' own puzzle files: finding, loading, checking and copying them."""
