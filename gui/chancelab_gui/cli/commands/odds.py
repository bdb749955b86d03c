"""`chancelab odds`: the RISK odds desk."""

from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Params
    from chancelab.solvers.risk.desk import Counting


@click.command("odds", context_settings={"ignore_unknown_options": True})
@click.argument("attackers")
@click.argument("defenders")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--on-territory",
    is_flag=True,
    help="Count attackers with the army that must stay behind, both as typed and as printed.",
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
    from chancelab.parsing import parse_whole
    from chancelab.solvers.risk import desk

    # Unknown options are let through only so that a negative army gets a message about armies.
    for word in (attackers, defenders, *settings):
        if word.startswith("--"):
            raise click.NoSuchOption(word, ctx=click.get_current_context())
    counting = desk.Counting(on_territory)
    armies = (f"attackers={counting.read(attackers)}", f"defenders={defenders}")
    experiment = options.read_experiment("risk", (*armies, *settings))
    p = experiment.values
    answers: dict[str, Any] = {}
    if result:
        left = counting.read(result[0], p.stop_at, p.attackers, "In the result, the attackers")
        held = parse_whole(result[1], "In the result, the defenders", 0, p.defenders)
        answers["luck"] = desk.luck(p, left, held)
    answers |= {"odds": desk.odds(p), "needed": desk.least_attackers(p)}
    if p.defence == "optimal":
        answers["policy"] = desk.policy(p)
    if as_json:
        from chancelab_gui.cli.json_output import exact_fields, print_json

        measures = {name: exact_fields(exact, False) for name, exact in experiment.exact().items()}
        print_json(experiment, measures, on_territory=on_territory, **_counted(answers, counting))
        return
    from chancelab_gui.cli.output import print_title

    rules = {name: value for name, value in vars(p).items() if name not in ("attackers", "defenders")}
    print_title(experiment.puzzle, rules)
    _print(p, _counted(answers, counting), counting)


def _counted(answers: dict[str, Any], counting: "Counting") -> dict[str, Any]:
    """The answers with every count of attackers as the player counts."""
    odds = answers["odds"]
    given = odds.attackers_given_conquest
    return answers | {
        "odds": odds._replace(
            attackers_left=counting.shown(odds.attackers_left),
            attackers_given_conquest=given and counting.shown(given),
        ),
        "needed": [each._replace(attackers=counting.shown(each.attackers)) for each in answers["needed"]],
    }


def _print(p: "Params", answers: dict[str, Any], counting: "Counting") -> None:
    from chancelab.solvers.risk import desk
    from chancelab.wording import number, one_in, percent, plural, rarity, short_percent
    from chancelab_gui.cli.output import print_table, say

    def chance(label: str, pair: desk.Chance) -> tuple[str, ...]:
        return label, percent(*pair), one_in(pair.value) if 0 < pair.value < 0.1 else ""

    def mean(value: float | None) -> str:
        return "–" if value is None else number(value, 4)

    odds = answers["odds"]
    attackers = plural(p.attackers + counting.on_territory, "attacker")
    say(f"{attackers} {counting.words}, against {plural(p.defenders, 'defender')}")
    falls = ("The territory falls", percent(*odds.conquest), rarity(*odds.conquest))
    holds = ("The territory holds", percent(*reversed(odds.conquest)), "")
    print_table(("Outcome", "Chance", ""), [falls, holds], right={1})
    survivors = [
        (f"Attackers {counting.words}", mean(odds.attackers_left), mean(odds.attackers_given_conquest)),
        ("Defenders", mean(odds.defenders_left), mean(odds.defenders_given_hold)),
    ]
    print_table(("Left on average", "Overall", "If that side wins"), survivors, right={1, 2})
    needed = [
        (short_percent(each.target), each.text(desk.Counting()), percent(*each.chance) if each.enough else "")
        for each in answers["needed"]
    ]
    print_table(
        ("For a chance of", f"Fewest attackers {counting.words}", "Their chance"), needed, right={1, 2}
    )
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
