"""The command that runs tests on mutants."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from dflearn.cli.common import as_json, print_result, program_command
from dflearn.cli.json_forms import Json
from dflearn.cli.options import check_mark, percentage, solver_options, steps_option, test_options
from dflearn.languages.edits import OPERATORS
from dflearn.program.program import Program

if TYPE_CHECKING:
    from dflearn.topics.mutation.mutants import Mutant
    from dflearn.topics.mutation.reports import MutantResult, MutationReport


@program_command
@test_options
@click.option("--operator", multiple=True, metavar="NAME", help=f"{', '.join(OPERATORS)}. May be repeated.")
@click.option("--only", multiple=True, metavar="FUNCTION", help="Mutate only this function. May be repeated.")
@click.option("--list", "only_list", is_flag=True, help="List the mutants, and run nothing.")
@click.option("--suggest", is_flag=True, help="Look for a test that kills each survivor.")
@click.option("--fail-under", type=percentage, metavar="PERCENT", help="Exit with status 1 if the score is lower.")
@steps_option
@as_json
@solver_options
def mutate(
    program: Program,
    tests: list[str] | None,
    operator: tuple[str, ...],
    only: tuple[str, ...],
    only_list: bool,
    fail_under: Fraction | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Make small faults in FILE, and show which of them tests expose. With no tests, use a generated all-uses suite."""
    if only_list:
        if tests is not None or options["suggest"] or fail_under is not None:
            raise click.UsageError("--list runs nothing, so it takes no tests, --suggest or --fail-under.")
        made = program.mutants(operator, functions=only or None)
        print_result(made, as_json, lambda listed: {"mutants": list(map(_mutant, listed))})
        return
    report = program.mutate(tests, operator, functions=only or None, **options)
    print_result(report, as_json, _mutation)
    check_mark(fail_under, report.score, f"the mutation score is {report.figure}")


def _mutation(found: "MutationReport") -> Json:
    return {
        "tests": found.tests,
        "generated": found.is_generated,
        "total": len(found.outcomes),
        "killed": len(found.killed),
        "surviving": len(found.surviving),
        "score": None if found.score is None else float(found.score),
        "operators": {name: {"killed": killed, "total": total} for name, (killed, total) in found.by_operator.items()},
        "mutants": list(map(_outcome, found.outcomes)),
    }


def _mutant(mutant: "Mutant") -> Json:
    return {name: getattr(mutant, name) for name in ("id", "operator", "line", "before", "after")}


def _outcome(outcome: "MutantResult") -> Json:
    difference = outcome.difference
    return _mutant(outcome.mutant) | {
        "status": "surviving" if outcome.killer is None else "killed",
        "reached": outcome.reached,
        "killer": outcome.killer,
        "suggestion": outcome.suggestion,
        "difference": difference and {"kind": difference.kind, "text": difference.text},
    }
