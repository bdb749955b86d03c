"""`chancelab odds`: the RISK odds desk."""

import os
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Params

_SPELT_OUT = ("attackers", "defenders", "territories", "own_rules", "counting")


@click.command("odds", context_settings={"ignore_unknown_options": True})
@click.argument("attackers")
@click.argument("defenders")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--on-territory",
    is_flag=True,
    help="Count attackers with the army that must stay behind. Short for counting=territory.",
)
@click.option(
    "--result",
    nargs=2,
    metavar="ATTACKERS DEFENDERS",
    help="The armies left, at the end of the battle or on the way, to see how unlucky that was.",
)
@options.json_option()
def command(
    attackers: str,
    defenders: str,
    settings: tuple[str, ...],
    on_territory: bool,
    result: tuple[str, str] | None,
    as_json: bool,
) -> None:
    """Print the odds of a RISK battle, or of a path of them.

    ATTACKERS counts the armies that can fight; their territory holds one more. For a path, give the DEFENDERS
    of each territory in turn. One may have its own rules: 4c or 4:capital, 10:wall+zombies.

    \b
    Examples: chancelab odds 12 9
              chancelab odds 13 9 --on-territory rules=capital defence=optimal
              chancelab odds 23 17 --result 12 16
              chancelab odds 20 3 4:capital 1 10 retreat_at=2
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Threads only slow products of such small matrices.
    from chancelab import InputError
    from chancelab.solvers.risk import desk
    from chancelab.solvers.risk.rule_sets import battle_at, held_by

    # Unknown options are let through only so that a negative army gets a message about armies.
    for word in (attackers, defenders, *settings):
        if word.startswith("--"):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    counting = ["counting=territory"] if on_territory else []
    further = list(takewhile(lambda word: "=" not in word and word[:1] in "-0123456789", settings))
    puzzle, held = _territories(defenders, further)
    experiment = options.read_experiment(
        puzzle, (f"attackers={attackers}", *held, *counting, *settings[len(further) :])
    )
    p = experiment.values
    answers: dict[str, Any] = {}
    if result:
        if len(held_by(p)) > 1:
            raise InputError("--result judges one battle, so give one territory.")
        judgement = desk.judge(battle_at(p, 0), *desk.read_result(battle_at(p, 0), *result))
        answers |= {"luck": judgement.luck, "judged": judgement.basis}
    answers |= {"odds": desk.odds(p), "needed": desk.least_attackers(p)}
    if puzzle != "risk":
        answers["path"] = desk.passages(p)
    if p.defence == "optimal":
        answers["policy"] = desk.policy(battle_at(p, 0))
    if as_json:
        from chancelab_gui.cli.json_output import exact_fields, print_json

        measures = {name: exact_fields(exact, False) for name, exact in experiment.exact().items()}
        print_json(experiment, measures, **answers)
        return
    from chancelab_gui.cli.output import print_title

    rules = {name: value for name, value in vars(p).items() if name not in _SPELT_OUT}
    print_title(experiment.puzzle, rules)
    _print(p, answers)


def _territories(first: str, further: list[str]) -> tuple[str, list[str]]:
    """The puzzle, and its settings."""
    from chancelab import InputError
    from chancelab.parsing import parse_number
    from chancelab.solvers.risk.paths import Path
    from chancelab.solvers.risk.rule_sets import written

    with suppress(InputError):
        if not further and parse_number(first, whole=True).denominator == 1:
            return "risk", [f"defenders={first}"]
    path = Path.read(" ".join([first, *further]))
    if path.puzzle == "risk":
        return "risk", [f"defenders={path.held[0]}"]
    own = [f"own_rules={written(path.own)}"] if any(path.own) else []
    return path.puzzle, [f"territories={'; '.join(map(str, path.held))}", *own]


def _print(p: "Params", answers: dict[str, Any]) -> None:
    from chancelab.solvers.risk import desk
    from chancelab.solvers.risk.armies import counted
    from chancelab.solvers.risk.rule_sets import held_by, own_words
    from chancelab.wording import one_in, percent, plural, rarity, short_percent
    from chancelab_gui.cli.output import print_table, say

    def chance(label: str, pair: desk.Chance) -> tuple[str, ...]:
        return label, percent(*pair), one_in(pair.value) if 0 < pair.value < 0.1 else ""

    odds, mean = answers["odds"], desk.mean_text
    attackers = plural(p.attackers, "attacker")
    held = held_by(p)
    spread = f" in {len(held)} territories" if held[1:] else ""
    say(f"{attackers} {counted(p)}, against {plural(sum(held), 'defender')}{spread}")
    won, lost = desk.outcome_words(p)
    falls = (won, percent(*odds.conquest), rarity(*odds.conquest))
    print_table(("Outcome", "Chance", ""), [falls, (lost, percent(*reversed(odds.conquest)), "")], right={1})
    if path := answers.get("path"):
        stops = [
            (
                str(place),
                f"{each.defenders:,}",
                own_words(each.own_rules),
                percent(*each.past),
                mean(each.attackers_given_past),
            )
            for place, each in enumerate(path, 1)
        ]
        print_table(
            ("Territory", "Defenders", "Own rules", "Gets past", "Attackers left then"),
            stops,
            right={0, 1, 3, 4},
        )
    survivors = [
        (f"Attackers {counted(p)}", mean(odds.attackers_left), mean(odds.attackers_given_conquest)),
        ("Defenders", mean(odds.defenders_left), mean(odds.defenders_given_hold)),
    ]
    print_table(("Left on average", "Overall", "If that side wins"), survivors, right={1, 2})
    needed = [
        (short_percent(each.target), each.text, percent(*each.chance) if each.enough else "")
        for each in answers["needed"]
    ]
    print_table(("For a chance of", f"Fewest attackers {counted(p)}", "Their chance"), needed, right={1, 2})
    if luck := answers.get("luck"):
        rows = [
            chance("Exactly that result", luck.exactly),
            chance("That or worse for the attacker", luck.attacker),
            chance("That or worse for the defender", luck.defender),
        ]
        print_table(("How unlucky was that?", "Chance", ""), rows, right={1})
        say(answers["judged"])
    if replies := answers.get("policy"):
        say()
        say("The best defence in the first round", "bold")
        if sentence := desk.policy_text(replies):
            say(sentence)
            return
        *fewer, most = sorted({reply.dice for reply in replies})
        for dice in fewer:
            attacks = ", ".join(desk.attack_text(reply.attack) for reply in replies if reply.dice == dice)
            say(f"Throw {plural(dice, 'die', 'dice')} against {attacks}.")
        say(f"Otherwise throw {most}.")
