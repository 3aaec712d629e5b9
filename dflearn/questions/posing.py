"""A question from the fields that an instructor wrote."""

from collections.abc import Mapping
from typing import Any

from dflearn.errors import DflearnError
from dflearn.questions.field_types import check_names, check_values
from dflearn.questions.kinds import kind_named
from dflearn.questions.line_parts import with_node_ids
from dflearn.questions.question import Question
from dflearn.subject import Subject


def posed(subject: Subject, kind: str, values: Mapping[str, Any]) -> Question:
    named, values = kind_named(kind), with_node_ids(values)
    if "key" in values:
        raise DflearnError("Keys are computed, never typed. Leave it out.")
    check_names(named, values)
    check_values(named, values)
    for name, value in values.items():
        check_alone(subject, name, value)
    return named(subject, **values)


def check_alone(subject: Subject, name: str, value: Any) -> None:
    """What is wrong with a field whatever the others say. Kinds share these names."""
    if value is None:
        return
    if name == "var":
        subject.flow.check_variable(value)
    elif name in ("node", "definition", "use", "to") and isinstance(value, int):
        subject.flow.nodes_numbered(value)
    elif name == "criterion":
        subject.goals(value)
    elif name == "tests":
        for test in value:
            subject.run(test)
    elif name == "budget" and value < 0:
        raise DflearnError("A budget cannot be negative.")
