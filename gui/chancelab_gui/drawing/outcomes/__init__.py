"""All the outcomes of a small experiment, drawn as school books do: as a tree, a grid or a list."""
