"""A traced run, beside the same algorithm in plain Python. Run as `python benchmarks/running.py`."""

from functools import partial

from measuring import in_turn, peak_bytes, table

import dflearn

COLLATZ = """
int longest(int limit) {
    int best = 0;
    for (int start = 1; start < limit; start++) {
        int n = start, steps = 0;
        while (n != 1) {
            if (n % 2 == 0) n = n / 2; else n = 3 * n + 1;
            steps++;
        }
        if (steps > best) best = steps;
    }
    return best;
}
"""
SORT = """
int sort(int n) {
    int A[1000];
    for (int i = 0; i < n; i++) A[i] = i * 7919 % 1009;
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n - i; j++)
            if (A[j] > A[j + 1]) { int t = A[j]; A[j] = A[j + 1]; A[j + 1] = t; }
    return A[n / 2];
}
"""
FIBONACCI = "int fib(int n) { if (n < 2) return n; return fib(n - 1) + fib(n - 2); }"
SERIES = """
begin
  int n; float sum = 0, sign = 1;
  input(n);
  while (n > 0) { sum = sum + sign / n; sign = -sign; n = n - 1; }
  return sum;
end
"""


def longest(limit: int) -> int:
    best = 0
    for start in range(1, limit):
        n, steps = start, 0
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
        if steps > best:
            best = steps
    return best


def sort(n: int) -> int:
    cells = [i * 7919 % 1009 for i in range(n)]
    for i in range(n):
        for j in range(n - i - 1):
            if cells[j] > cells[j + 1]:
                cells[j], cells[j + 1] = cells[j + 1], cells[j]
    return cells[n // 2]


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def series(n: int) -> float:
    total, sign = 0.0, 1.0
    while n > 0:
        total, sign, n = total + sign / n, -sign, n - 1
    return total


def row(name, source, plain, size, smaller) -> str:
    program = dflearn.parse(source)
    cover = partial(program.subject.analyser("all-uses").cover, [str(size)])
    trace = cover().runs[0].trace
    assert trace.fault is None and abs(trace.result - plain(size)) < 1e-3
    traced, untraced = in_turn(cover, partial(plain, size))
    short = partial(program.subject.analyser("all-uses").cover, [str(smaller)])
    longer = trace.steps / short().runs[0].trace.steps
    return (
        f"{name} | {trace.steps:,} | {traced * 1000:.0f} ms | {traced / untraced:.1f}× "
        f"| {peak_bytes(cover) / peak_bytes(short):.2f}× for {longer:.0f}× the steps"
    )


if __name__ == "__main__":
    table(
        "Algorithm | Steps | Traced run | Against plain Python | Peak memory",
        [
            row("Collatz (integers)", COLLATZ, longest, 2000, 300),
            row("Bubble sort (arrays)", SORT, sort, 400, 125),
            row("Fibonacci (calls)", FIBONACCI, fib, 24, 19),
            row("Series (32-bit floats)", SERIES, series, 100_000, 10_000),
        ],
    )
