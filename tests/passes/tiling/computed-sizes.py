# RUN: %python %s
from native_build import run_tool


def tile(start, selects):
    """Tiles a fill whose size is `start` after a chain of selects."""
    lines = [f"%s0 = {start}"]
    for i in range(selects):
        lines += [f"%t{i} = arith.addi %s{i}, %n : index",
                  f"%s{i + 1} = arith.select %c, %s{i}, %t{i} : index"]
    body = "\n".join(lines)
    return run_tool("mlird-opt", "--tile-and-fuse=tile-sizes=4", text=f"""
        func.func @f(%n: index, %c: i1, %x: f32) -> tensor<?xf32> {{
          {body}
          %e = tensor.empty(%s{selects}) : tensor<?xf32>
          %y = linalg.fill ins(%x : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
          return %y : tensor<?xf32>
        }}""")


assert "scf.for" not in tile("arith.subi %n, %n : index", 0)
# Following the whole chain would exceed the limit on a job's time.
assert "scf.for" in tile("arith.addi %n, %n : index", 2000)
