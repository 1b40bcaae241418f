"""A function of one linalg.generic, from a short description."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import DTypeLike

from mlir_text import Array, element_type, tensor_type


@dataclass
class Generic:
    """`loops` has an operand's indices between semicolons, and capitals for reduction loops.

    The body sees the inputs as %a, %b and %c, the outputs as %acc and %at, and `dtype` as !t.
    """

    loops: str
    extents: dict[str, int]
    body: str
    dtype: DTypeLike = "float32"
    results: tuple[DTypeLike, ...] = ()

    def indices(self) -> list[str]:
        """Outputs share their indices, unless each has its own."""
        inputs, outputs = (side.split("; ") for side in self.loops.split(" -> "))
        return inputs + outputs * (len(self.results or [0]) // len(outputs))

    def count_inputs(self) -> int:
        return self.loops.split(" -> ")[0].count(";") + 1

    def dtypes(self) -> list[DTypeLike]:
        return [self.dtype] * self.count_inputs() + list(self.results or [self.dtype])

    def shapes(self, extents: dict[str, int]) -> list[list[int]]:
        last = {loop: extent - 1 for loop, extent in extents.items()}
        return [
            [eval(index, {}, last) + 1 for index in text.split(", ") if index]
            for text in self.indices()
        ]

    def function(self, name: str, arrays: Sequence[Array], dynamic: bool) -> str:
        types = [tensor_type(array, dynamic) for array in arrays]
        names = [f"%x{n}" for n in range(len(arrays))]
        count = self.count_inputs()
        maps = [f"affine_map<({', '.join(self.extents)}) -> ({text})>" for text in self.indices()]
        kinds = ['"reduction"' if loop.isupper() else '"parallel"' for loop in self.extents]
        elements = [*"abc"[:count], "acc", "at"]
        block = [f"%{e}: {element_type(array.dtype)}" for e, array in zip(elements, arrays)]
        results = ", ".join(types[count:])
        returned = ", ".join(f"%r#{n}" for n in range(len(types) - count))
        return f"""
          func.func @{name}({", ".join(map(": ".join, zip(names, types)))}) -> ({results}) {{
            %r:{len(types) - count} = linalg.generic
              {{indexing_maps = [{", ".join(maps)}], iterator_types = [{", ".join(kinds)}]}}
              ins({", ".join(names[:count])} : {", ".join(types[:count])})
              outs({", ".join(names[count:])} : {results}) {{
            ^bb0({", ".join(block)}):
              {self.body.replace("!t", element_type(self.dtype))}
            }} -> ({results})
            return {returned} : {results}
          }}"""
