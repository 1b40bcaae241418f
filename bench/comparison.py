"""The table that bench/speed and bench/models print. Any module can yield rows for it."""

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


def bounded(
    work: str, ratio: float, ceiling: float | None, times: tuple[str, str] = ("", "")
) -> Row:
    """`ratio` is our time over the baseline's."""
    floor = f"At most {ceiling:g}x" if ceiling else ""
    return Row(work, *times, f"{ratio:.2f}x as long", floor, ratio <= (ceiling or ratio))


def slowdown(work: str, baseline: float, ours: float, ceiling: float | None = None) -> Row:
    """Compares seconds."""

    def show(seconds: float) -> str:
        return f"{seconds * 1000:.3f} ms" if seconds < 0.01 else format_seconds(seconds)

    return bounded(work, ours / baseline, ceiling, (show(baseline), show(ours)))


def print_table(rows: Iterable[Row], against_debian: bool = True) -> bool:
    """Prints each row as soon as it is measured. Returns whether all floors are met."""
    headings = ["Work", "Baseline", "mlird", "Result", "Floor"]
    headings += ["Against Debian's mlir-opt"] * against_debian
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    all_met = True
    for row in rows:
        all_met &= row.met
        floor = row.floor if row.met else f"{row.floor}, missed"
        cells = [row.work, row.baseline, row.ours, row.result, floor, row.against_debian]
        print(f"| {' | '.join(cells[:len(headings)])} |", flush=True)
    return all_met
