"""All the runs of a program at once, as formulas over its inputs."""
