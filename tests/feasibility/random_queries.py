"""Seeded queries that use every construct, made to fit one program."""

from itertools import pairwise
from random import Random


def query(seed, subject):
    random = Random(seed)
    lines = sorted({span.line for node in subject.flow.nodes for span in node.spans})
    functions = list(subject.flow.graphs)
    own = [v for function in subject.analysis.calls.functions for v in function.variables if v.name]
    numbers = [v.name for v in own if str(v.type) == "int"] or ["1"]
    numbers += [f"*{v.name}" for v in own if str(v.type).replace(" ", "") == "int*"]

    def predicate():
        def comparison():
            return f"{random.choice(numbers)} {random.choice(['<', '>', '==', '!='])} {random.randint(0, 3)}"

        both = f"{comparison()} {random.choice(['&&', '||'])} !({comparison()})"
        return f"{{{both if random.random() < 0.2 else comparison()}}}"

    def few():
        return "|".join(f"@{line}" for line in random.sample(lines, min(3, len(lines))))

    def a_filter():
        function, variable = random.choice(functions), random.choice(subject.flow.variables)
        narrow = [f"@EXIT({function})", f"@CALL({function})", f"@ENTRY({function})", f"@DEF({variable})"]
        wide = random.choice(["@CONDITIONEDGE", "@DECISIONEDGE", "@BASICBLOCKENTRY"])
        return random.choice([few(), few(), f"({few()}|{few()})&{wide}", random.choice(narrow)])

    def monitor():
        avoided, wanted = a_filter(), a_filter()
        return random.choice(
            [
                f"NOT({avoided})*",
                f"NOT({avoided})*.({wanted}).ID*",
                f"(ID*.({wanted}))>={random.randint(1, 4)}.ID*",
                f"NOT({wanted})*.(({wanted}).NOT({wanted})*)<={random.randint(1, 3)}",
                f"(NOT({wanted}) + ({wanted}){predicate()})*",
                f"ID*.{predicate()}.ID<=6",
                f"(ID.ID)*.ID*.({wanted}).NOT({avoided})*",
            ]
        )

    def goals():
        core = random.choice(
            [f"EDGES({a_filter()})"] * 3
            + [f"STATES({a_filter()})", f"STATES({few()}, {predicate()})", f"PATHS({few()}|{few()}, 2)"]
        )
        return f"{predicate() * (random.random() < 0.2)} {core} {predicate() * (random.random() < 0.2)}"

    cover = goals()
    for _ in range(random.choice([0, 1, 1, 2])):
        cover += f" {random.choice(['->', '->', '.', f'-[{monitor()}]>'])} {goals()}"
    cover += random.choice([""] * 5 + [' . "ID<=9" $'])
    return f"cover {cover}" + f" passing {monitor()}" * (random.random() < 0.35)


def along_a_run(seed, subject, test):
    """Up to six lines in the order in which the test passes them, with monitors that only just admit it."""
    random = Random(seed)
    passed = [span.line for node in subject.run(test, 2_000).nodes for span in node.spans]
    moments = sorted(random.sample(range(len(passed)), min(len(passed), random.randint(2, 6))))
    cover = f"@{passed[moments[0]]}"
    for before, moment in pairwise(moments):
        avoided = sorted(set(passed) - set(passed[before : moment + 1]))
        gap = f"-[NOT(@{random.choice(avoided)})*]>" if avoided and random.random() < 0.5 else "->"
        cover += f" {gap} @{passed[moment]}"
    counted = random.choice(passed)
    times = f"NOT(@{counted})*.(@{counted}.NOT(@{counted})*)=={min(passed.count(counted), 9)}"
    return f"cover {cover}" + random.choice(["", "", f" passing {times}", ' -> "ID<=3" $'])
