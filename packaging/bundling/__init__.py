"""Makes bundles: a private Python with the wheels unpacked in it. Workers need it whole, not frozen."""
