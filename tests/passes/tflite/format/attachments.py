# RUN: %python %s %t
"""What follows a model, or lies in its metadata_buffer, is carried through an export."""

import io
import struct
import zipfile

from tflite_files import compile_file, decode, encode, export, import_stably, write

MEMBERS = {"labels.txt": b"cat\ndog\n" * 50, "empty": b"", "nested/vocabulary": b"PK\5\6" * 9}


def model(weights, **fields):
    """y = x + w"""
    tensors = [{"shape": [2]}, {"shape": [2], "buffer": 1}, {"shape": [2]}]
    subgraph = {"tensors": tensors, "inputs": [0], "outputs": [2],
                "operators": [{"inputs": [0, 1], "outputs": [2]}]}
    return {"version": 3, "opcodes": [{}], "subgraphs": [subgraph],
            "buffers": [{}, weights, {"bytes": [0, 255, 34]}, {"bytes": [7]}], **fields}


def append_zip(prefix, compression=zipfile.ZIP_STORED, comment=b""):
    stream = io.BytesIO(prefix)
    with zipfile.ZipFile(stream, "a", compression) as archive:
        archive.comment = comment
        for name, content in MEMBERS.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return stream.getvalue()


WEIGHTS = struct.pack("<2f", 1.5, -2)
path = encode("plain", model({"bytes": list(WEIGHTS)}, unnamed_metadata=[3, 2, 0]))
plain = path.read_bytes()
import_stably(path)
copy = decode(export("copy", path, "-p", "tfl-optimize"))
assert [copy["buffers"][index].get("bytes") for index in copy["unnamed_metadata"]] == [
    [7], [0, 255, 34], None]

# An archive's offsets count from the start of the file, or from its own.
for number, content in enumerate([append_zip(plain), plain + append_zip(b""),
                                  append_zip(plain, zipfile.ZIP_DEFLATED, b"a comment")]):
    path = write(f"zipped{number}.tflite", content)
    text = write("zipped.mlir", import_stably(path).encode())
    copy = export("copy", text, "-p", "tfl-optimize")
    with zipfile.ZipFile(copy) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == MEMBERS
        assert archive.comment == zipfile.ZipFile(path).comment
    # Python forgives offsets that are all off by the same amount. Other readers do not.
    written = copy.read_bytes()
    [directory] = struct.unpack_from("<I", written, written.rindex(b"PK\5\6") + 16)
    [member] = struct.unpack_from("<I", written, directory + 42)
    assert written.startswith(b"PK\1\2", directory) and written.startswith(b"PK\3\4", member)
    lowered = compile_file(path, "-p", "tfl-to-linalg")
    assert b"labels.txt" not in lowered and b"metadata_buffers" not in lowered

damaged = write("damaged.tflite", append_zip(plain).replace(b"PK\3\4", b"PK\0\0", 1))
compile_file(damaged, "-p", "tfl-to-linalg")
assert b"would lose a zip" in compile_file(damaged, "--emit", "tflite", status=1)

# A buffer may lie after the flatbuffer.
outside = encode("outside", model({"external_offset": 1024, "external_size": 8})).read_bytes()
path = write("outside.tflite", outside.ljust(1024, b"\0") + WEIGHTS)
assert "dense<[1.500000e+00, -2.000000e+00]>" in import_stably(path)
