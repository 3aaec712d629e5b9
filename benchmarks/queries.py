"""Deciding all triples of blocks, and measuring long runs against them. Run as `python benchmarks/queries.py`.

Each program gets a new process, so its time includes loading Z3 and its memory is the whole process's.
"""

import json
import resource
import subprocess
import sys
import time

from measuring import kernel_start, seconds, table

TRIPLES = "cover @BASICBLOCKENTRY -> @BASICBLOCKENTRY -> @BASICBLOCKENTRY"
LOOP = """
int walk(int n) {
    int x = 0;
    for (int i = 0; i < n; i++) {
        if (i % 2) x++; else x--;
        if (i % 3) x += 2; else x -= 4;
        if (i % 5 == 0) x = 0;
    }
    return x;
}
"""


def decide(name: str) -> dict:
    import dflearn

    start = time.perf_counter()
    program = dflearn.example(name)
    report = program.decide(query=TRIPLES)
    counts = [len(program.blocks()), report.total, len(report.with_status("feasible")), report.infeasible]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"counts": [*counts, report.unknown], "seconds": time.perf_counter() - start, "megabytes": megabytes}


def decided(name: str, kernel: float) -> str:
    found = json.loads(subprocess.check_output([sys.executable, __file__, name]))
    counts = " | ".join(f"{count:,}" for count in found["counts"])
    return (
        f"{name} | {counts} | {found['seconds']:.1f} s | {found['seconds'] / kernel:.1f}× | {found['megabytes']:.0f} MB"
    )


def measured(rounds: int) -> str:
    import dflearn

    subject, test = dflearn.parse(LOOP).subject, f"n={rounds}"
    meter = subject.analyser(TRIPLES).meter
    steps = meter.measure(test, 10**8).trace.steps
    watched, plain = seconds(lambda: meter.measure(test, 10**8), 3), seconds(lambda: subject.runner.run(test, 10**8), 3)
    return (
        f"{len(meter.goals):,} | {steps:,} | {watched:.3f} s | {watched / steps * 1e6:.2f} µs | {watched / plain:.1f}×"
    )


if __name__ == "__main__" and sys.argv[1:]:
    print(json.dumps(decide(sys.argv[1])))
elif __name__ == "__main__":
    kernel = kernel_start()
    print(f"A kernel starts in {kernel:.2f} s.\n")
    table(
        "Example | Blocks | Goals | Feasible | Infeasible | Unknown | Time | Kernel starts | Memory",
        [decided(name, kernel) for name in ("grades", "list", "triangle")],
    )
    table("Goals | Steps | Time | For each step | Of a plain run", [measured(n) for n in (2_000, 20_000, 200_000)])
