"""What random rules are made of.

A program has the whole numbers `n` and `m` and the float `x`, and any statement may follow any other.
`<kind>` stands for one of that kind's forms, and `@` makes a name belong to one statement. Only `m` and `x`
take values near the edges, and no power has `m` for its base, so plain Python never meets a vast number.
"""

WHOLES = (
    *(0, 1, -1, 2, 3, -3, 7, -7, 21, 67, 1000, 2**31, -(2**31), 2**32 + 1, 3_037_000_500),
    *(
        2**53 - 1,
        2**53,
        2**53 + 1,
        -(2**53) - 1,
        2**62,
        -(2**62),
        2**63 - 2,
        2**63 - 1,
        -(2**63) + 1,
        -(2**63),
    ),
)
SMALL = (-70, -5, -2, -1, 0, 1, 2, 3, 5, 20, 21, 31, 40, 62, 63, 64, 65, 70)
REALS = (
    *("0.0", "-0.0", "0.1", "0.5", "-0.5", "1.0", "-1.0", "2.5", "-3.5", "2.675", "1e-320", "710.0"),
    *("2.0**53", "2.0**63", "-(2.0**63)", "1e19", "1e308", "math.inf", "-math.inf", "math.nan"),
)

TOP = """\
PRIZES = {1: 10, 2: -3, 4: 25}
POINTS = {"A": 11, "K": 10, "Q": 10}
LADDER = [3, 1, 4, 1, 5]
LUCKY = {2, 3, 7}
WORDS = [rank + suit for rank in "AKQ" for suit in "♠♥"]
CARDS = [(rank, suit) for rank in (1, 2, 3) for suit in "SH"]


def clamp(value, low, high):
    return max(low, min(value, high))


def best_of(trial, rolls):
    return max(trial.die(3) for _ in range(rolls))


def first_over(values, bar):
    for place, value in enumerate(values):
        if value > bar:
            return place
    return None


def wait_for(trial, face):
    rolls = 0
    while True:
        rolls += 1
        if trial.die(4) == face:
            return rolls
"""


def _forms(text):
    return text.strip().replace("\n", " ¦ ").split(" ¦ ")


EXPRESSIONS = {
    "k": _forms("1 ¦ 2 ¦ 3"),
    "compare": _forms("< ¦ <= ¦ == ¦ != ¦ > ¦ >="),
    "rare": _forms("trial.chance(0.125) ¦ trial.die(6) == 1 ¦ n % 5 == 2 ¦ trial.coin()"),
    "draw": _forms("""
trial.die(3) ¦ trial.die(4) ¦ trial.die() ¦ trial.integer(-2, 1) ¦ trial.weighted((1, 2, 5))
trial.streak(0.5, 3) ¦ trial.streak(0.75, 5) ¦ trial.choice((2, 3, 7)) ¦ trial.choice(LADDER)
trial.choice([1, 4], [1, 3]) ¦ trial.choice(range(1, 4)) ¦ best_of(trial, 2) ¦ int(trial.coin())
"""),
    "atom": _forms("n ¦ n ¦ <k> ¦ <draw>"),
    "int": _forms("""
<atom> ¦ <draw> ¦ <atom> + <atom> ¦ <atom> - <atom> ¦ <atom> * <k> ¦ (n - <draw>) // <k> ¦ -n % <k>
abs(n - <k>) ¦ min(<atom>, <atom>) ¦ clamp(<atom>, 1, 3) ¦ (<atom> if <bool> else <atom>)
(<bool>) + (<bool>) ¦ (<bool>) * <k> ¦ PRIZES.get(<atom>, 0) ¦ LADDER[n % 5] ¦ (n % 3 or <k>) ¦ (n ^ <draw>)
math.comb(5, <k>) ¦ math.gcd(n, 12)
"""),
    "bool": _forms("""
trial.coin() ¦ trial.chance(0.25) ¦ <atom> <compare> <atom> ¦ n <compare> <draw> ¦ 1 < <atom> <= 3
<atom> in LUCKY ¦ <atom> not in PRIZES ¦ <atom> in (1, 3) ¦ not n % 2 ¦ (n > 1 and trial.coin())
(n < 2 or trial.coin())
"""),
    "float": _forms("""
n / 4 ¦ <draw> / 3 ¦ <draw> * 0.1 ¦ math.sqrt(abs(n)) ¦ math.hypot(n, <k>) ¦ math.log(1 + abs(n))
trial.uniform(-1, 2) ¦ trial.normal(1, 2) ¦ trial.exponential(2)
"""),
    "dice": _forms(
        "trial.dice(2, 3) ¦ trial.dice(3, 2) ¦ trial.dice(3, 4) ¦ trial.shuffle(3) ¦ trial.sample(4, 2)"
    ),
    "list": _forms("""
[<draw> for _ in range(2)] ¦ [<atom>, <atom>, <k>] ¦ list(<dice>) ¦ sorted(<dice>) ¦ LADDER[:<k> + 1]
[face * 2 - 3 for face in <dice>]
"""),
    "items": _forms("<dice> ¦ <list> ¦ trial.sorted_dice(3, 3)"),
    "big": _forms("game.a ¦ game.b ¦ game.a ¦ (game.a + n) ¦ (game.b - <k>) ¦ n"),
    "small": _forms("game.s ¦ game.s ¦ (game.s + n % 2) ¦ (n % 4 - 1)"),
    "real": _forms("game.u ¦ game.u ¦ (game.u * n) ¦ (x - game.u) ¦ (n / 2)"),
    "edge_int": _forms("""
<big> + <big> ¦ <big> - <big> ¦ <big> * <big> ¦ -<big> ¦ abs(<big>) ¦ <big> // <big> ¦ <big> % <big>
<big> // <small> ¦ <big> % <small> ¦ divmod(<big>, <small>)[<k> % 2]
(<big> << <small>) ¦ (<big> >> <small>) ¦ (1 << <small>)
(<big> & <big>) ¦ ~<big> ¦ <big> ** <k> ¦ 3 ** abs(<small>) ¦ int(2 ** <small>)
pow(<big>, 2, <big>) ¦ int(<real>) ¦ round(<real>) ¦ math.floor(<real>) ¦ math.ceil(<real>)
math.trunc(<real>) ¦ round(<big>, <small>) ¦ math.floor(<big>)
int(<big> / <big>) ¦ int(<big> + 0.0) ¦ int(math.sqrt(<big>))
(<big> <compare> <real>) ¦ (<big> + 0.0 <compare> game.a) ¦ (<real> <compare> <real>) ¦ math.isqrt(<big>)
math.factorial(<small>) ¦ math.comb(<small>, <small> // 2) ¦ math.perm(<small>, 12) ¦ math.gcd(<big>, <big>)
math.lcm(<big>, <big>) ¦ sum([<big>, <big>, <big>]) ¦ sum(game.a for _ in range(3))
math.prod([<big>, <big>])
LADDER[<small>] ¦ (4, 5, 6)[<small>] ¦ <items>[<small>] ¦ <list>.pop(<small>) ¦ len(LADDER[<small>:<small>])
PRIZES[<small>] ¦ LADDER.index(<small>) ¦ max(LADDER[<small>:]) ¦ len(range(0, 9, <small>))
trial.die(<small>) ¦ trial.integer(<big>, <big>) ¦ len(trial.sample(3, <small>)) ¦ trial.chance(<real>)
<dice>[0] * <big> ¦ sum(<dice>) * <big> ¦ trial.weighted((1.0, <real>))
"""),
    "edge_float": _forms("""
<big> / <big> ¦ <real> / <small> ¦ <big> / <real> ¦ <real> // <real> ¦ <real> % <real> ¦ <real> % <small>
2 ** <small> ¦ <small> ** <small> ¦ <real> ** <small> ¦ <real> ** <real> ¦ <big> * <real>
1 / (<real> * 1e300)
round(<real>, <small>) ¦ round(<real>, 2) ¦ math.sqrt(<real>) ¦ math.log(<real>) ¦ math.log(<big>)
math.log2(<small>) ¦ math.log(8, <real>) ¦ math.exp(<real>) ¦ math.acos(<real>) ¦ math.sin(<real>)
math.pow(<real>, <small>) ¦ math.fmod(<real>, <small>) ¦ math.gamma(<real>) ¦ math.atan(<real>)
min(<real>, 1.0) ¦ max(1.0, <real>) ¦ min(1.0, math.exp(<real>)) ¦ sorted([<real>, 1.0, <real>])[1]
"""),
}

EDGES = [
    "if <rare>:\n    m += <edge_int>",
    "if <rare>:\n    m += <edge_int>",
    "if <rare>:\n    x += <edge_float>",
    "if <rare>:\n    m += (<edge_float>) > 1",
    "m -= (<edge_int>) if <rare> else 1",
    "if <rare>:\n    m += 1\n    for _ in range(3):\n        m *= <big>",
]

SIMPLE = _forms("n += <int> ¦ n = <int> ¦ n -= <int> ¦ x += <float> ¦ n += <bool> ¦ m += <int>")

STATEMENTS = """\
<simple>

if <bool>:
    <simple>
elif <bool>:
    <simple>
else:
    <simple>

for i@ in range(<k>):
    if <bool>:
        continue
    n += i@ + <atom>

for v@ in <items>:
    if v@ == <k>:
        break
    n += v@
else:
    <simple>

while <rare> and trial.coin():
    <simple>

while True:
    <simple>
    if trial.die(3) == 1:
        break

n += wait_for(trial, <k>)

if <rare>:
    while True:
        n += 1
        if trial.die(5) == 1:
            return n % 1_000_003, x

while (v@ := trial.die(3)) != 1:
    n += v@

if (v@ := <int>) > 1:
    n += v@

x += <float>

x += <float> * <float>
n += x > 1

x += trial.uniform(0, <k>) + trial.normal()
n += int(x)

while x < 1:
    x += trial.exponential(<k>)
    n += 1

trial.given(<bool>)

if <bool>:
    trial.given(<draw> > 1)

def scaled@(value):
    return value * <k> + n
n += scaled@(<atom>) - scaled@(1)

def roll@():
    return <draw>
n += roll@() * roll@()

def bump@(by):
    nonlocal n
    n += by
bump@(<draw>)

v@ = <list>
v@.append(<int>)
n += v@.pop(0) + v@[-1] * len(v@) + v@.count(2)

v@ = []
for _ in range(<k>):
    v@.insert(0, <draw>)
v@.sort(reverse=<bool>)
n += v@[0]

v@ = <list>
w@ = v@
w@[0] += <k>
v@.remove(max(v@))
n += sum(v@ + w@[::-1])

v@ = set()
for w@ in <items>:
    v@.add(w@)
v@.discard(<k>)
n += len(v@) + (2 in v@)

n += len(set(<items>) & {1, 2}) + len({v@ % 2 for v@ in <items>})

for v@ in {<draw> * 8, <draw>, 17}:
    n = n * 2 + v@

v@ = {}
for w@ in <items>:
    v@[w@] = v@.get(w@, 0) + 1
n += max(v@.values()) + (<k> in v@)

v@ = {3: <atom>, 1: <atom>}
v@[<draw>] = 5
for key@, w@ in v@.items():
    n = n * 2 + key@ * w@

v@ = {w@: w@ % 2 for w@ in <items>}
n += max(v@, key=lambda key: v@[key])

v@ = Counter(<items>)
n += v@[<k>] + len(v@) * max(v@.values())

v@ = Counter()
for _ in range(2):
    v@[<draw>] += 1
n += v@.most_common(1)[0][0]

n += sum(v@ <compare> <k> for v@ in <items>)

n += any(v@ > 2 for v@ in <items>) + all(trial.coin() for _ in range(3))

n += len([v@ for v@ in <items> if v@ <compare> <k>])

n += sum(i@ * v@ for i@, v@ in enumerate(<items>))

n += sum(v@ == w@ for v@, w@ in zip(<items>, LADDER))

v@ = <dice>
n += (v@[0] == 2) + (v@[1] == 2) + (v@[-1] > 1) >= 2

v@, *w@ = <items>
n += v@ * len(w@) - sum(w@)

*w@, v@ = <list>
n += v@ - w@[0]

v@ = None
for w@ in <items>:
    if v@ is None or w@ <compare> v@:
        v@ = w@
n += v@

v@ = first_over(<items>, <k>)
n += -1 if v@ is None else v@

v@ = None
if <bool> or <bool>:
    v@ = <int>
n += v@

n += max(<items>, key=lambda v: v % 2) - min(<list>, key=lambda v: abs(v - 2))

v@ = sorted(<items>, key=lambda v: v // 2, reverse=<bool>)
n += v@[0] * 3 + v@[-1]

v@ = sorted(range(20), key=lambda v: (v + n) % <k>)
n += v@[trial.die(4) * 4]

n += sum(v@ < w@ for v@, w@ in pairwise(<items>))

for v@, w@ in combinations(<items>, 2):
    n += v@ * 2 - w@

v@ = trial.sample(WORDS, 2)
n += ("A♠" in v@) + sum(POINTS[card[0]] for card in v@) + (v@[0][1] == v@[1][1])

v@ = trial.choice(WORDS)
n += POINTS.get(v@[0], 0) if v@.endswith("♥") else v@ < "K"

v@ = trial.sample(CARDS, 2)
n += ((1, "S") in v@) + max(v@)[0] + len({suit for _, suit in v@})

v@, w@ = trial.choice(CARDS)
n += v@ * (w@ == "H")

v@ = trial.shuffle([1, 2, 5])
n += v@.pop() * 2 + v@.pop(0) + len(v@)

v@ = <dice>
n += v@.sum() + (v@ == 2).sum() + np.sort(v@)[0]

v@ = <dice>
n += v@[v@ > 1].sum() + np.argmax(v@) + (~(v@ == 1)).sum()
x += v@.mean()

v@ = np.zeros(5, np.int64)
for w@ in <dice>:
    v@[w@] += 1
n += v@.max() + np.count_nonzero(v@)

v@ = trial.sorted_dice(2, 3)
n += v@[0] - v@[-1] + sum(v@) + (2 in v@)

n += trial.sorted_dice(10, 4)[<k>]

v@ = <draw>
trial.show(f"Drew {v@} with {n}.")
n, m = n + v@, m + n
""".strip().split("\n\n")
