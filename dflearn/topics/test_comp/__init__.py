"""The formats of Test-Comp, the competition on software testing: suites and coverage properties."""
