"""A handful of dice, sorted from the highest down."""

MAX_DICE = 1000
MAX_SIDES = 100

# Rolls within these sizes come from a single draw.
TABLE_DICE = 4
TABLE_SIDES = 12


class Roll(tuple[int, ...]):
    """What `Trial.sorted_dice` gives."""

    __slots__ = ()

    def beats(self, other: "Roll", ties: bool = False) -> int:
        """In how many pairs this roll has the higher die, or an equal one if it wins `ties`."""
        return sum(mine + bool(ties) > theirs for mine, theirs in zip(self, other, strict=False))

    def replaced(self, index: int, face: int) -> "Roll":
        """This roll with one die turned to `face`, sorted again."""
        if not 1 <= face <= MAX_SIDES:
            raise ValueError("a die's face must be from 1 to 100")
        faces = list(self)
        faces[index] = int(face)
        return Roll(sorted(faces, reverse=True))
