"""One vector instruction that numba does not generate by itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _add_four(_typing_context: Any, target: Any, source: Any) -> Any:
    """``target[:4] += source[:4]`` in one step, for contiguous doubles."""
    doubles = types.float64[::1]

    def generate(context: Any, builder: Any, _signature: Any, arrays: Any) -> None:
        four = ir.VectorType(ir.DoubleType(), 4)
        starts = (context.make_array(doubles)(context, builder, array).data for array in arrays)
        pointers = [builder.bitcast(start, four.as_pointer()) for start in starts]
        total = builder.fadd(*(builder.load(pointer, align=8) for pointer in pointers))
        builder.store(total, pointers[0], align=8)

    return types.void(doubles, doubles), generate


#: ``add_four(target, source)``, for use in kernels only.
add_four: Any = intrinsic(_add_four)
