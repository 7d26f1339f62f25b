"""Checks of plain arguments, so that a mistake is reported in the caller's words."""

from collections.abc import Mapping
from numbers import Real

from ._errors import ArgumentError

LARGEST_INT = 2**31 - 1


def whole(value: float, name: str, least: int = 0, most: int = LARGEST_INT) -> int:
    """1e3 will do."""
    if not (isinstance(value, Real) and least <= value <= most and value == int(value)):
        raise ArgumentError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def number(value: float | str, name: str) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def settings_of(settings: Mapping[str, float]) -> dict[str, float]:
    return {name: number(value, name) for name, value in settings.items()}


def memory_of(limit: float) -> int:
    return whole(number(limit, "memory") // 1, "memory", most=2**62)


def pose_of(text: str) -> str:
    if not isinstance(text, str) or "\0" in text:
        raise ArgumentError(f"a pose must be text such as 'EYE(15, 29)', not {text!r}")
    return text
