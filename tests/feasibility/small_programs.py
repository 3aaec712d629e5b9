"""Seeded programs for testing verdicts. They may overflow or never end: the interpreter is the judge."""

from random import Random

NAMES = ["a", "b", "c", "x", "y"]


def program(seed, floats=False, lines=range(20, 46)):
    """Nested loops, a pointer that aliases several variables, an array, and arithmetic that wraps."""
    random = Random(seed)

    def variable():
        return random.choice(
            [*NAMES, *NAMES, "*p", "u", "k", f"A[{random.choice(['0', '1', 'u % 3'])}]"] + ["f", "g"] * floats
        )

    def constant():
        return random.choice(["0", "1", "2", "3", "5", "-1", "7", "100", "200"] + ["0.1", "1e8"] * floats)

    def expression():
        left, symbol = variable(), random.choice("++--**/%")
        if symbol in "*/%":
            return (
                f"{left} {symbol} {random.choice('2345')}" if symbol != "%" else f"(int){left} % {random.choice('234')}"
            )
        return random.choice([constant(), left, f"{left} {symbol} {constant()}", f"{left} {symbol} {variable()}"])

    def comparison():
        left, symbol = variable(), random.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"{left} {symbol} {random.choice([constant(), variable()])}"

    def condition():
        return comparison() if random.random() < 0.8 else f"{comparison()} {random.choice(['&&', '||'])} {comparison()}"

    def block(depth, loops):
        return [line for _ in range(random.randint(1, 3 if depth else 5)) for line in statement(depth, loops)]

    def statement(depth, loops):
        roll = random.random() if depth < 3 else 1
        if roll < 0.3:
            otherwise = ["} else {", *block(depth + 1, loops)] if random.random() < 0.5 else []
            return [f"if ({condition()}) {{", *block(depth + 1, loops), *otherwise, "}"]
        if roll < 0.5 and loops < 2:
            counter, bound = "ij"[loops], random.choice(["2", "3", "n", "n", "a % 4"])
            return [f"for ({counter} = 0; {counter} < {bound}; {counter}++) {{", *block(depth + 1, loops + 1), "}"]
        if roll < 0.57:
            return [f"p = &{random.choice(NAMES)};"]
        return [f"{variable()} = {expression()};"]

    head = ["int test(int a, int b, int c, int n) {", "int x = 0, y = 1, i, j, *p = &x, A[3] = {1, 2};"]
    head += ["unsigned u = b; unsigned char k = 250;"] + ["float f = c, g = 0.5;"] * floats
    body = []
    while len(body) not in lines or "for (j" not in "".join(body):
        body = block(0, 0) + block(0, 0)
    return "\n".join([*head, *body, "return x > y;", "}"])


def inputs(seed, count):
    random = Random(seed)
    ranges = [(-3, 6), (-3, 6), (-12, 12), (-300, 300), (-(2**31), 2**31 - 1)]
    for _ in range(count):
        yield " ".join([*(str(random.randint(*random.choice(ranges))) for _ in "abc"), str(random.randint(-1, 12))])
