"""What the benchmark runs: grammars that nothing was tuned for, each at three sizes. All of them observe INK."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build/bin"

SIZE_NAMES = ["small", "usual", "large"]
SIZES = {  # By the number of axes: about 15,000, 154,000 and 1.54 million positions.
    1: [(15_440,), (154_400,), (1_544_000,)],
    2: [(152, 102), (481, 321), (1521, 1015)],
    3: [(30, 30, 17), (64, 64, 38), (138, 138, 81)],
}
OWN = {"deep": 2, "rules": 2, "attributes": 2, "branching": 2, "signal": 1, "volume": 3, "masks": 2, "spreads": 2}
STANDARD = {"std.curves": 2, "std.turning_curves": 2, "std.cracks": 2, "std.moving_point": 3, "std.filaments": 3}


@dataclass(frozen=True)
class Case:
    name: str
    size_name: str
    size: tuple[int, ...]

    @property
    def grammar(self) -> str:
        return self.name if self.name in STANDARD else str(Path(__file__).parent / "grammars" / f"{self.name}.sg")

    @property
    def size_option(self) -> str:
        return "x".join(map(str, self.size))

    @property
    def extent(self) -> list[str]:
        return [str(length) for length in (*self.size, 1, 1)[:3]]

    @property
    def given(self) -> str:
        return f"INK({', '.join(str(length // 2) for length in self.size)})"

    @property
    def question(self) -> str:
        return f"INK({', '.join(f'{length // 3}..{length // 3 + 2}' for length in self.size)})"


def cases(names: list[str], size_names: list[str]) -> list[Case]:
    return [
        Case(name, size_name, size)
        for name, axes in (STANDARD | OWN).items()
        for size_name, size in zip(SIZE_NAMES, SIZES[axes], strict=True)
        if (not names or name in names) and size_name in size_names
    ]
