"""Failures that are told to the user in one line."""

from pydantic import ValidationError


class ChampionError(Exception):
    """Ends the program with its message and no traceback."""


def first_problem(error: ValidationError) -> str:
    """Name the first field that is wrong, without echoing the input."""
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {problem['msg']}" if field else problem["msg"]
