"""The table that bench/speed prints. Any module can yield rows for it."""

from collections.abc import Iterable
from dataclasses import dataclass

from measure import format_seconds


@dataclass(frozen=True)
class Row:
    """One line of the table, already formatted. `met` is false if it misses its floor."""

    work: str
    baseline: str
    ours: str
    result: str
    floor: str = ""
    met: bool = True
    against_debian: str = ""


def speedup(work: str, floor: float | None, static: float, debian: float, ours: float) -> Row:
    """Compares seconds. The floor applies to the static opt tool."""
    return Row(
        work,
        format_seconds(static),
        format_seconds(ours),
        f"{static / ours:.1f}x faster",
        f"{floor}x" if floor else "",
        static / ours >= (floor or 0),
        f"{format_seconds(debian)}, {debian / ours:.1f}x",
    )


def print_table(rows: Iterable[Row]) -> bool:
    """Prints each row as soon as it is measured. Returns whether all floors are met."""
    print("| Work | Baseline | mlird | Result | Floor | Against Debian's mlir-opt |")
    print("|---|---|---|---|---|---|")
    all_met = True
    for row in rows:
        all_met &= row.met
        floor = row.floor if row.met else f"{row.floor}, missed"
        cells = [row.work, row.baseline, row.ours, row.result, floor, row.against_debian]
        print(f"| {' | '.join(cells)} |", flush=True)
    return all_met
