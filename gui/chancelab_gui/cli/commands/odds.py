"""`chancelab odds`: the RISK odds desk."""

from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Params

_SPELT_OUT = ("attackers", "defenders", "counting")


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
    help="The armies left when the battle ended, to see how unlucky that was.",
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
    """Print the odds of a RISK battle.

    ATTACKERS counts the armies that can fight; their territory holds one more.

    \b
    Examples: chancelab odds 12 9
              chancelab odds 13 9 --on-territory rules=capital defence=optimal
              chancelab odds 12 9 --result 0 7
    """
    from chancelab.solvers.risk import desk

    # Unknown options are let through only so that a negative army gets a message about armies.
    for word in (attackers, defenders, *settings):
        if word.startswith("--"):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    counting = ["counting=territory"] if on_territory else []
    armies = (f"attackers={attackers}", f"defenders={defenders}")
    experiment = options.read_experiment("risk", (*armies, *counting, *settings))
    p = experiment.values
    answers: dict[str, Any] = {}
    if result:
        answers["luck"] = desk.luck(p, *desk.read_result(p, *result))
    answers |= {"odds": desk.odds(p), "needed": desk.least_attackers(p)}
    if p.defence == "optimal":
        answers["policy"] = desk.policy(p)
    if as_json:
        from chancelab_gui.cli.json_output import exact_fields, print_json

        measures = {name: exact_fields(exact, False) for name, exact in experiment.exact().items()}
        print_json(experiment, measures, **answers)
        return
    from chancelab_gui.cli.output import print_title

    rules = {name: value for name, value in vars(p).items() if name not in _SPELT_OUT}
    print_title(experiment.puzzle, rules)
    _print(p, answers)


def _print(p: "Params", answers: dict[str, Any]) -> None:
    from chancelab.solvers.risk import desk
    from chancelab.solvers.risk.armies import counted
    from chancelab.wording import one_in, percent, plural, rarity, short_percent
    from chancelab_gui.cli.output import print_table, say

    def chance(label: str, pair: desk.Chance) -> tuple[str, ...]:
        return label, percent(*pair), one_in(pair.value) if 0 < pair.value < 0.1 else ""

    odds, mean = answers["odds"], desk.mean_text
    attackers = plural(p.attackers, "attacker")
    say(f"{attackers} {counted(p)}, against {plural(p.defenders, 'defender')}")
    falls = ("The territory falls", percent(*odds.conquest), rarity(*odds.conquest))
    holds = ("The territory holds", percent(*reversed(odds.conquest)), "")
    print_table(("Outcome", "Chance", ""), [falls, holds], right={1})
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
