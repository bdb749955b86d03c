"""What a search knows of the language of probability courses."""

FILLERS = (
    "a an the of and or in on to for with by vs versus about chance chances distribution example experiment "
    "formula law method model paradox probability problem process puzzle question rule simulation "
    "theorem theory"
)
"""Words that may be missing from a puzzle which has the rest."""

SET_PHRASES = ("with replacement", "without replacement", "p-value", "permutation test")
"""Their words mean something else apart."""

OTHER_NAMES = {
    "base rate": "base rate fallacy, prosecutor's fallacy, prevalence",
    "Bayes": "Bayesian, prior, posterior, inverse probability, law of total probability",
    "binomial": "Bernoulli trials, binomial random variable, repeated trials, number of successes",
    "bootstrap": "resampling",
    "branching": "Galton-Watson process, extinction",
    "central limit": "CLT, normal approximation",
    "coins": "coin toss, coin flip, heads or tails",
    "combinations": "combinatorics, binomial coefficient, n choose k, nCr",
    "complement": "complementary events, at least one",
    "conditional probability": "given that, conditioning",
    "counting": "combinatorics",
    "dependent events": "multiplication rule",
    "derangements": "hat check, matching problem, secret Santa, fixed points",
    "dice": "dice roll, number cube",
    "difference of means": "difference in means, two-sample test, comparing groups, A/B test",
    "estimation": "statistical inference",
    "expected value": "expectation, mean, expected number, average, EV, random variable",
    "exponential": "memoryless, continuous random variable",
    "false positive": "false negative, sensitivity, specificity, medical test, diagnostic test, disease",
    "geometric": "first success",
    "geometry": "geometric probability, area model",
    "hypothesis test": "null hypothesis, significance test, significance level, statistical significance",
    "inclusion-exclusion": "addition rule, Venn diagram, union of events",
    "independence": "independent events, multiplication rule",
    "law of large numbers": "LLN, law of averages, long run, relative frequency, experimental probability",
    "marathon": "German tank problem, serial numbers",
    "Markov chain": "transition matrix, absorbing states, stochastic process",
    "Monte Carlo": "simulation",
    "normal": "Gaussian, bell curve, standard deviation",
    "order statistics": "minimum, maximum",
    "p-value": "pvalue, hypothesis test, significance test",
    "Pascal's triangle": "binomial coefficient, quincunx, bean machine, Plinko",
    "permutation test": "randomisation test, rerandomisation, shuffle test, resampling",
    "permutations": "arrangements, factorial, shuffling",
    "pi": "estimating pi, approximating pi",
    "pipe-smoker": "Banach's matchbox problem",
    "queues": "queueing theory",
    "random walk": "drunkard's walk",
    "sample space": "equally likely outcomes, compound events, theoretical probability, "
    "mutually exclusive events",
    "sampling distribution": "standard error, sampling variability, sample mean, "
    "confidence interval, margin of error",
    "streaks": "gambler's fallacy, in a row",
    "tree diagram": "probability tree",
    "two-way table": "contingency table, joint probability",
    "uniform": "continuous random variable",
    "urn": "bag of balls",
    "variance": "standard deviation, spread",
    "with replacement": "sampling with replacement, drawing with replacement",
    "without replacement": "sampling without replacement, drawing without replacement, no replacement, "
    "hypergeometric, dependent events",
}
"""A puzzle with the tag or the id on the left is also found by the phrases on the right."""
