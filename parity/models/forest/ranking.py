"""Each column is sorted once. A node's rows are then put in order by their ranks, in linear time.

Throughout the forest's kernels, indices are stored unsigned, which spares numba's test for
negative ones, and ``_nrt=False`` marks those that allocate nothing and so count no references.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.jit import kernel
from parity.rcore.quicksort import STACK_SIZE, quicksort

_FEW_ROWS = 24
_ONE = np.uint64(1)


class Predictors(NamedTuple):
    """The training predictors. The first three have shape (n_features, n_rows)."""

    columns: Floats
    #: Per row, `position` in the column as R's quicksort leaves it, and `grade`: which of the
    #: column's distinct values it holds. A factor's grade is its level.
    ranks: Array
    #: The value of each grade.
    distinct: Floats
    n_grades: Ints
    #: Levels of an unordered factor; 0 for a column that is cut as a number.
    n_levels: Ints


class SortSpace(NamedTuple):
    """Scratch space for `sort_rows`, which leaves its result in `ordered`."""

    ordered: Array
    by_position: Array
    positions: Ints
    #: One bit for each position, and one for each word of those. All zero between calls.
    marks: Ints
    marked_words: Ints


RANK = np.dtype([("position", np.uint32), ("grade", np.uint32)], align=True)
GRADED_ROW = np.dtype([("row", np.uint32), ("grade", np.uint32)], align=True)


def rank_predictors(x: Floats, n_levels: Ints) -> Predictors:
    """Sort the columns of `x`, of shape (n_rows, n_features), into memory of their own."""
    columns = np.array(x.T, order="C")
    shape = columns.shape
    ranked = Predictors(columns, np.zeros(shape, RANK), np.empty(shape), n_levels.copy(), n_levels)
    _rank_columns(ranked, np.empty(len(x), np.uint32), np.empty(STACK_SIZE, np.int64))
    return ranked


def sort_space(n_rows: int) -> SortSpace:
    return SortSpace(
        ordered=np.empty(n_rows, GRADED_ROW),
        by_position=np.empty(n_rows, GRADED_ROW),
        positions=np.empty(n_rows + _FEW_ROWS, np.uint32),
        marks=np.zeros(n_rows // 64 + 1, np.uint64),
        marked_words=np.zeros(n_rows // 64**2 + 1, np.uint64),
    )


@kernel(_nrt=False)
def _rank_columns(x: Predictors, rows: Ints, stack: Ints) -> None:
    for variable in range(x.n_levels.size):
        column, ranks, values = x.columns[variable], x.ranks[variable], x.distinct[variable]
        if x.n_levels[variable]:
            for row in range(rows.size):
                ranks[row].grade = column[row]
            continue
        for row in range(rows.size):
            rows[row], values[row] = row, column[row]
        quicksort(values, rows, stack)
        grade = 0
        for position in range(rows.size):
            grade += values[position] > values[grade]
            values[grade] = values[position]
            rank = ranks[rows[position]]
            rank.position, rank.grade = position, grade
        x.n_grades[variable] = grade + 1


@intrinsic
def _lowest_bit(_context: Any, word: Any) -> Any:
    """The number of trailing zeros; 64 for 0."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.uint64(word), generate


@kernel(_nrt=False)
def sort_rows(ranks: Array, rows: Ints, space: SortSpace) -> None:
    """Write `rows`, which must be distinct, and their grades to `space.ordered` in rank order."""
    if rows.size <= _FEW_ROWS:
        _sort_by_counting(ranks, rows, space.positions, space.ordered)
    else:
        _sort_by_marking(ranks, rows, space)


@kernel(_nrt=False)
def _sort_by_counting(ranks: Array, rows: Ints, positions: Ints, ordered: Array) -> None:
    """A row's place is the number of rows before it: quadratic, but free of branches."""
    for i in range(_FEW_ROWS):
        positions[i] = 0xFFFFFFFF
    for i in range(rows.size):
        positions[i] = ranks[rows[i]].position
    for i in range(rows.size):
        place = np.uint32(0)
        for j in range(_FEW_ROWS):
            place = np.uint32(place + np.uint32(positions[j] < positions[i]))
        ordered[place].row, ordered[place].grade = rows[i], ranks[rows[i]].grade


@kernel(_nrt=False)
def _sort_by_marking(ranks: Array, rows: Ints, space: SortSpace) -> None:
    """Mark each row's position in a bit set, and read the marks off in order."""
    ordered, by_position, _, marks, marked_words = space
    for i in range(rows.size):
        rank = ranks[rows[i]]
        position = np.uint64(rank.position)
        by_position[position].row, by_position[position].grade = rows[i], rank.grade
        word = position >> np.uint64(6)
        marks[word] |= _ONE << (position & np.uint64(63))
        marked_words[word >> np.uint64(6)] |= _ONE << (word & np.uint64(63))
    place = np.uint64(0)
    for block in range(marked_words.size):
        words, marked_words[block] = marked_words[block], 0
        while words:
            word = np.uint64(64 * block) + _lowest_bit(words)
            words &= words - _ONE
            bits, marks[word] = marks[word], 0
            while bits:
                ordered[place] = by_position[np.uint64(64) * word + _lowest_bit(bits)]
                bits &= bits - _ONE
                place += _ONE
