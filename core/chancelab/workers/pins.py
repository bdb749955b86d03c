"""Works a saved pinned result out again."""

from collections.abc import Iterator

from chancelab.experiments import Experiment
from chancelab.model.results import Run
from chancelab.runners.simulate.simulation import Simulation
from chancelab.workers.jobs import Solution, solve


def refill(
    experiment: Experiment, seed: int, trials: int, first: str
) -> Iterator[tuple[Solution, Run | None]]:
    """Its exact answers, with the bars of the measure `first` ahead, and then its ever fuller tally."""
    for solution in solve(experiment, first, None):
        yield solution, None
    if trials:
        with Simulation(experiment.rules, seed, threads=1) as simulation:
            simulation.run_to(trials)
            for run in simulation.follow():
                yield solution, run
