"""The linters behind scripts/lint. Run it from the project's root, after a build."""

import functools
import hashlib
import itertools
import json
import operator
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path.cwd()
BUILD = ROOT / "build"
# Named by content, so that checkouts of the same files share them.
STAMPS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mlird-lint"
# clang-tidy spends most of its time on MLIR's headers, so files go through it together.
BATCH_SIZE = 8
FAMILY = operator.attrgetter("family")
LANGUAGES = {".cpp": "c++", ".h": "c++", ".md": "markdown", ".py": "python"}


@dataclass(frozen=True)
class Check:
    command: Sequence[str]
    reads: Sequence[Path]
    flags: str = ""  # Whatever else decides the verdict.
    family: str = ""  # If set, the files of one family can be checked as one translation unit.

    def stamp(self) -> Path:
        parts = [*self.command, version(self.command[0]), self.flags.replace(str(ROOT), "")]
        parts += sorted(digest(path) for path in self.reads)
        return STAMPS / hashlib.sha256("\0".join(parts).encode()).hexdigest()


def capture(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def version(program: str) -> str:
    return capture(program, "--version")


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes() if path.exists() else b"").hexdigest()


def project_files() -> list[Path]:
    names = capture("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [Path(name) for name in names.split("\0") if os.path.isfile(name)]


def language(path: Path) -> str:
    if path.suffix:
        return LANGUAGES.get(path.suffix, "")
    first_line = path.read_bytes().partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return ""
    return "python" if b"python" in first_line else "shell"


def included_files() -> dict[str, list[Path]]:
    """Maps each object file to the files of this project that went into it."""
    included: dict[str, list[Path]] = {}
    current: list[Path] = []
    for line in capture("ninja", "-C", BUILD, "-t", "deps").splitlines():
        if line and not line.startswith(" "):
            current = included.setdefault(line.partition(":")[0], [])
        elif line.strip().startswith(str(ROOT)) and "cmake_pch" not in line:
            current.append(Path(line.strip()))
    return included


def tidy_checks(sources: Sequence[Path]) -> Iterator[Check]:
    database = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    included = included_files()
    for source in sources:
        command = ["clang-tidy-22", "--quiet", "-p", "build", str(source)]
        # For a file outside the default build, clang-tidy borrows a neighbour's flags.
        flags = commands.get(ROOT / source, "-o unbuilt")
        words = shlex.split(flags)
        reads = included.get(words[words.index("-o") + 1], [])
        family = f"{source.parent} {words[: words.index('-o')]}" if reads else ""
        reads = [source, Path(".clang-tidy"), *reads]
        yield Check(command, reads, flags.replace(" -Werror", ""), family)


def checks(files: Sequence[Path]) -> Iterator[Check]:
    def written_in(name: str, among: Sequence[Path] = files) -> list[Path]:
        return [path for path in among if language(path) == name]

    for path in written_in("c++"):
        command = ["clang-format-22", "--dry-run", "--Werror", str(path)]
        yield Check(command, [path, Path(".clang-format")])
    for path in written_in("shell"):
        yield Check(["shellcheck", str(path)], [path])
    for path in written_in("python"):
        yield Check(["/usr/bin/flake8", str(path)], [path, Path(".flake8")])
    if written_in("python"):
        typed = [
            path
            for path in written_in("python", project_files())
            if path.parts[0] != "tests" or path.parts[1] == "support"
        ]
        yield Check(["/usr/bin/mypy", *map(str, typed)], [*typed, Path("mypy.ini")])
    if written_in("c++"):
        script = Path("scripts/check-includes")
        sources = written_in("c++", project_files())
        # A file that only moves changes the verdict too.
        yield Check(["/usr/bin/python3", str(script)], [script, *sources], str(sources))
    if pages := written_in("markdown"):
        script, targets = Path("scripts/check-links"), project_files()
        command = ["/usr/bin/python3", str(script), *map(str, pages)]
        # A link also breaks when its target moves, or another page loses a heading.
        yield Check(command, [script, *pages, *written_in("markdown", targets)], str(targets))
    if sources := [path for path in files if path.suffix == ".cpp"]:
        yield from tidy_checks(sources)


def batches(due: Sequence[Check]) -> Iterator[Sequence[Check]]:
    for family, members in itertools.groupby(sorted(due, key=FAMILY), FAMILY):
        size = BATCH_SIZE if family else 1
        while batch := list(itertools.islice(members, size)):
            yield batch


def count_failures(batch: Sequence[Check]) -> int:
    stamps = [check.stamp() for check in batch]
    others = [f"--extra-arg=-include{ROOT / check.reads[0]}" for check in batch[1:]]
    command = [*batch[0].command, *others]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode == 0:
        for stamp in stamps:
            stamp.touch()
        return 0
    # Files that are fine apart may clash together, so only a file alone can fail.
    if half := len(batch) // 2:
        return count_failures(batch[:half]) + count_failures(batch[half:])
    print(f"$ {shlex.join(command)}\n{done.stdout.decode(errors='replace')}", flush=True)
    return 1


def main() -> int:
    STAMPS.mkdir(parents=True, exist_ok=True)
    wanted = list(checks([Path(name) for name in sys.argv[1:]] or project_files()))
    due = [check for check in wanted if not check.stamp().exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = sum(pool.map(count_failures, batches(due)))
    print(f"lint: {len(due) - failed} passed, {failed} failed, {len(wanted) - len(due)} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
