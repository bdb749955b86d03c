"""Works the Build tab through its real controls."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


class Builder:
    def __init__(self, app, new=True):
        self.app, self.bench = app, app.session.workbench
        if new:
            app.press("Ctrl+B")
        self.tab = app.window.tabs.currentWidget()
        self.form = self.tab.form

    def row(self, part, number):
        return self.form.rows[part][number - 1]

    def add(self, what):
        self.app.click(self.form.adders[what])

    def set(self, part, number, /, **fields):
        """Type into each field, or choose from each list by what it says."""
        for field, text in fields.items():
            control = self.row(part, number).controls[field]
            self.app.choose(control, text) if hasattr(control, "findText") else self.type(control, text)

    def type(self, field, text):
        assert field.isVisible()
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def slide(self, part, number, words):
        """Choose the entry that has these words from a sentence's menu of sliders."""
        menu = (self.form if part == "question" else self.row(part, number)).sliders.menu()
        menu.aboutToShow.emit()
        (action,) = (each for each in menu.actions() if words in each.text())
        action.trigger()

    def ask(self, measure, relation=None, number=None):
        bar = self.form.question
        self.app.choose(bar.lead, bar.lead.itemText(0))
        self.app.choose(bar.question.measure, measure)
        if relation:
            self.app.choose(bar.question.relation, relation)
        if number:
            self.app.type(bar.question.first, number)

    @property
    def complaints(self):
        rows = ((part, each) for part, rows in self.form.rows.items() for each in rows)
        return {
            (part, each.index + 1): each.problem.text() for part, each in rows if each.problem.isVisible()
        }

    @property
    def answer(self):
        """The exact answer to the question, as a fraction."""
        lab = self.app.lab
        self.app.until(lambda: lab.asked.headline.name in lab.solution.exact)
        return lab.solution.exact[lab.asked.headline.name].fraction
