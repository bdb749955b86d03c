"""An Explain page under check, which knows what on it has not been checked yet."""

import re
from unittest.mock import patch

from chancelab_gui.drawing import explanation
from chancelab_gui.drawing.kit import Graph
from support.claims import NUMERAL, assert_claimed, plain
from support.latex import assert_holds, squeezed
from support.pictures import painted_words


def _labels(picture):
    """The words of a picture, without the scales of its graphs."""
    frame = Graph.frame

    def unscaled(graph, c, **options):
        before = len(c.audit)
        frame(graph, c, **options)
        c.audit[before:] = [entry for entry in c.audit[before:] if not re.fullmatch(f"{NUMERAL}%?", entry[0])]

    with patch.object(Graph, "frame", unscaled):
        return painted_words(picture, explanation.LARGEST)


class Proof:
    def __init__(self, page):
        self.title = page.title
        self.words = {"text": plain(f"{page.title}\n{page.text}"), "picture": _labels(page.picture)}
        self.unread = {part: list(words) for part, words in self.words.items()}
        self.formulas = []
        for line in page.formulas:
            carries_on = line.startswith(r"\approx")
            self.formulas.append(f"{self.formulas.pop()} {line}" if carries_on else line)
        self.unproven = {formula: {formula} for formula in self.formulas}

    def _read(self, part, claims):
        for claim in filter(None, claims):
            for start, end in assert_claimed(claim, self.words[part], whole=part == "picture"):
                self.unread[part][start:end] = " " * (end - start)

    def says(self, *claims):
        """Its title or its text makes each claim. One that is false or empty is left out."""
        self._read("text", claims)

    def shows(self, *claims):
        """Its picture has each claim as whole labels."""
        self._read("picture", claims)

    def holds(self, names=(), /, *, line=None, equals=None, within=0, **letters):
        """Every formula, or the one on that line, is true when the symbols have these values."""
        for formula in self.formulas if line is None else [self.formulas[line]]:
            left = assert_holds(formula, dict(names) | letters, equals, within)
            before = self.unproven[formula]
            self.unproven[formula] = left if formula in before else left & before

    def reads(self, line, latex):
        """For a formula that has no value, such as a definition."""
        assert squeezed(self.formulas[line]) == squeezed(latex)
        self.unproven[self.formulas[line]].clear()

    def becomes(self, line, names, value):
        """For a true formula, an arrow, and an expression that has this value."""
        before, after = self.formulas[line].split(r"\to")
        assert_holds(before, names)
        assert_holds(after, names, value)
        self.unproven[self.formulas[line]].clear()

    def unchecked(self):
        """The formulas and numbers that nothing has vouched for. A bare 0 or 1 counts as a word."""
        numbers = re.findall(r"\d+(?:\.\d+)?%?", " ".join(map("".join, self.unread.values())))
        return [
            *set().union(*self.unproven.values()),
            *(number for number in numbers if number not in ("0", "1")),
        ]
