"""The Build tab: the sentences of a built experiment, beside its stage."""
