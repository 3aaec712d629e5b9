"""Deciding every all-uses goal, beside random testing for the same time. Run as `python benchmarks/deciding.py`.

Each program gets a new process, so its time includes loading Z3 and its memory is the whole process's.
"""

import json
import resource
import subprocess
import sys
import time

from measuring import kernel_start, table


def measure(name: str, scope: str) -> dict:
    """Random testing draws small values and the program's own constants, which is the best that it can do here."""
    import dflearn
    from dflearn.runtime.sampling import Sampler

    start = time.perf_counter()
    program = dflearn.example(name, scope=scope)
    report = program.decide()
    seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    meter, met = program.subject.analyser("all-uses").meter, set()
    start = time.perf_counter()
    for test in Sampler(program.subject.runner, seed=1).tests():
        met |= meter.measure(test, 2_000).met
        if time.perf_counter() - start > seconds:
            break
    suite = program.generate()
    return {
        "verdicts": [report.total, len(report.with_status("feasible")), report.infeasible, report.unknown],
        "seconds": seconds,
        "megabytes": megabytes,
        "random": len(met),
        "suite": f"{len(suite.tests)}{'' if suite.smallest else '?'}",
    }


def row(name: str, scope: str, kernel: float) -> str:
    tries = [json.loads(subprocess.check_output([sys.executable, __file__, name, scope])) for _ in range(2)]
    found = min(tries, key=lambda result: result["seconds"])
    return (
        f"{name}{', program scope' * (scope == 'program')} | {' | '.join(map(str, found['verdicts']))} "
        f"| {found['seconds']:.2f} s | {found['seconds'] / kernel:.1f}× | {found['megabytes']:.0f} MB "
        f"| {found['random']} | {found['suite']}"
    )


if __name__ == "__main__" and sys.argv[1:]:
    print(json.dumps(measure(*sys.argv[1:])))
elif __name__ == "__main__":
    import dflearn

    kernel = kernel_start()
    print(f"A kernel starts in {kernel:.2f} s.\n")
    cases = [*((name, "function") for name in dflearn.examples()), ("controller", "program")]
    table(
        "Example | Goals | Feasible | Infeasible | Unknown | Time | Kernel starts | Memory | Random covers | Suite",
        [row(name, scope, kernel) for name, scope in cases],
    )
