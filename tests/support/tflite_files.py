"""Takes modules to .tflite files and back, in the folder that a test script is given."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).parents[2] / "passes/tflite/Format"


def write(name: str, content: bytes) -> Path:
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def compile_file(path: Path, *flags: str, status: int = 0) -> bytes:
    """Gives the output, or the errors of a compile that is expected to fail."""
    result = subprocess.run(["mlird", "compile", str(path), *flags], capture_output=True)
    assert result.returncode == status, (path, result.returncode, result.stderr)
    return result.stderr if status else result.stdout


def export(name: str, source: Path, *flags: str) -> Path:
    path = write(f"{name}.tflite", b"")
    compile_file(source, "--emit", "tflite", "-o", str(path), *flags)
    return path


def export_text(name: str, text: str, *flags: str) -> Path:
    return export(name, write(f"{name}.mlir", text.encode()), *flags)


def import_stably(path: Path) -> str:
    """Gives a file's module, which another export and import must not change."""
    text = compile_file(path)
    assert compile_file(export(f"{path.stem}-again", path)) == text, path
    return text.decode()


def encode(name: str, model: dict[str, Any], schema_edit: tuple[str, str] = ("", "")) -> Path:
    """Has flatc write a model, with one replacement in the schema."""
    text = (SOURCES / "Schema.fbs").read_text().replace(*schema_edit)
    schema = write("edited.fbs", text.encode())
    source = write(f"{name}.json", json.dumps(model).encode())
    subprocess.run(["flatc", "-b", "-o", source.parent, schema, source], check=True)
    return source.with_suffix(".bin")


def decode(path: Path) -> Any:
    """Has flatc read a model."""
    subprocess.run(["flatc", "-t", "--strict-json", "--defaults-json", "-o", path.parent,
                    SOURCES / "Schema.fbs", "--", path], check=True)
    return json.loads(path.with_suffix(".json").read_text())
