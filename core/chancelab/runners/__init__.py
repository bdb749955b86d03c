"""Three ways to run one rules function: `replay`, `simulate` and `count`. Each takes a `Rules`."""
