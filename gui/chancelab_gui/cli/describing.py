"""What `list` prints. All of it comes from the puzzles' declarations."""

from collections.abc import Mapping
from itertools import groupby

from chancelab import Experiment
from chancelab.model.measures import kind_in_words
from chancelab.model.params import Numeric, Parameter
from chancelab.sources import catalogue
from chancelab.sources.puzzle_files import personal_entries
from chancelab.sweep.ranges import declaration
from chancelab_gui.cli.json_output import print_document, print_json
from chancelab_gui.cli.output import plain, print_own_question, print_table, say, setting_text


def print_library(as_json: bool) -> None:
    entries = [*catalogue.entries().values(), *personal_entries(asked=True)]
    if as_json:
        fields = ("id", "title", "group", "number", "tags")
        print_document({"puzzles": [{name: getattr(entry, name) for name in fields} for entry in entries]})
        return
    say("'chancelab list PUZZLE' describes a puzzle, and 'chancelab open PUZZLE' shows it.", "dim")
    for group, members in groupby(entries, lambda entry: entry.group):
        rows = [(e.number, plain(e.id, "cyan"), e.title, plain(", ".join(e.tags), "dim")) for e in members]
        print_table(("No.", "Puzzle", "Title", "Topics"), rows, group, right={0})


def print_declaration(experiment: Experiment) -> None:
    puzzle, statement = experiment.puzzle, experiment.statement
    say(puzzle.title, "bold")
    paragraphs = (
        (statement.story, ""),
        (statement.question, "italic"),
        (puzzle.note, ""),
        (puzzle.credit, "dim"),
    )
    for words, style in paragraphs:
        if words:
            say()
            say(words, style)
    print_own_question(experiment)
    parameters = [
        (
            plain(p.name, "cyan"),
            p.text(experiment.params[p.name]),
            f"{_meaning(p.title, p.help)}\n{_allowed(p)}",
        )
        for p in puzzle.parameters
    ]
    if parameters:
        print_table(("Parameter", "Value", "Meaning"), parameters)
    if presets := puzzle.presets:
        sets = [
            (plain(f"{presets.name}={key}", "cyan"), label, _settings(experiment, changes) or "the defaults")
            for key, (label, changes) in presets.sets.items()
        ]
        print_table((presets.label, "Name", "Sets"), sets)
    measures = [
        (plain(m.name, "cyan"), kind_in_words(m), _meaning(statement.labels[m.name], m.help))
        for m in puzzle.measures
    ]
    print_table(("Measure", "Kind", "Meaning"), measures)
    if puzzle.sweeps:
        sweeps = [
            (each.title, " ".join([*each.ranges, _settings(experiment, each.params)]))
            for each in puzzle.sweeps
        ]
        print_table(("Sweep to try", "Ranges"), sweeps)


def print_declaration_json(experiment: Experiment) -> None:
    puzzle, statement = experiment.puzzle, experiment.statement
    presets = puzzle.presets
    print_json(
        experiment,
        {
            m.name: {"label": statement.labels[m.name], "kind": kind_in_words(m), "help": m.help}
            for m in puzzle.measures
        },
        title=puzzle.title,
        story=statement.story,
        question=statement.question,
        credit=puzzle.credit,
        parameters={
            p.name: {
                "label": p.title,
                "default": p.plain(p.parse(p.default)),
                "allowed": p.as_released.allowed,  # A released field keeps its value.
                **({"widened": p.allowed} if p.as_released is not p else {}),
                "help": p.help,
            }
            for p in puzzle.parameters
        },
        presets={presets.name: {key: values for key, (_, values) in presets.sets.items()}} if presets else {},
    )


def _meaning(label: str, help: str) -> str:
    return f"{label}. {help}" if help else label


def _allowed(parameter: Parameter) -> str:
    limits = [parameter.allowed]
    if isinstance(parameter, Numeric):
        bounds = {"at least": parameter.at_least, "at most": parameter.at_most, "below": parameter.below}
        limits += [f"{words} {other}" for words, other in bounds.items() if other]
    return f"({', '.join(limits)})"


def _settings(experiment: Experiment, values: Mapping[str, object]) -> str:
    parameters = {name: declaration(experiment.puzzle, name) for name in values}
    return " ".join(setting_text(p, p.parse(values[name])) for name, p in parameters.items())
