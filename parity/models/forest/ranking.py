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
from parity.rcore.quicksort import quicksort_order

_FEW_ROWS = 24
_ONE = np.uint64(1)


class Predictors(NamedTuple):
    """The training predictors. The first three have shape (n_features, n_rows)."""

    columns: Floats
    #: Per row, `position` in the sorted column, and `grade`: which of the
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
    positions: Ints
    #: One bit for each position, and one for each word of those. All zero between calls.
    marks: Ints
    marked_words: Ints
    marks_before: Ints


RANK = np.dtype([("position", np.uint32), ("grade", np.uint32)], align=True)
GRADED_ROW = np.dtype([("row", np.uint32), ("grade", np.uint32)], align=True)


def rank_predictors(x: Floats, n_levels: Ints, ties_matter: bool = False) -> Predictors:
    """Sort the columns of `x`, of shape (n_rows, n_features), into memory of their own.

    If `ties_matter`, equal values are left in the order that R's slower sort gives them.
    """
    columns = np.array(x.T, order="C")
    ranks, distinct = np.zeros(columns.shape, RANK), np.empty(columns.shape)
    n_grades, sort = n_levels.copy(), quicksort_order if ties_matter else np.argsort
    for j, column in enumerate(columns):
        if n_levels[j]:
            ranks["grade"][j] = column
        else:
            n_grades[j] = _rank_column(column, sort(column), ranks[j], distinct[j])
    return Predictors(columns, ranks, distinct, n_grades, n_levels)


def sort_space(n_rows: int) -> SortSpace:
    return SortSpace(
        ordered=np.empty(n_rows, GRADED_ROW),
        positions=np.empty(n_rows + _FEW_ROWS, np.uint32),
        marks=np.zeros(n_rows // 64 + 1, np.uint64),
        marked_words=np.zeros(n_rows // 64**2 + 1, np.uint64),
        marks_before=np.empty(n_rows // 64 + 1, np.uint64),
    )


@kernel(_nrt=False)
def _rank_column(column: Floats, order: Ints, ranks: Array, distinct: Floats) -> int:
    grade, previous = -1, -np.inf
    for position in range(order.size):
        row = order[position]
        grade += column[row] > previous
        previous = distinct[grade] = column[row]
        ranks[row].position, ranks[row].grade = position, grade
    return grade + 1


def _population_count(_context: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.uint64(word), generate


_count_bits: Any = intrinsic(_population_count)


@kernel(_nrt=False)
def _word_and_bit(position: int) -> tuple[Any, Any]:
    return np.uint64(position) >> np.uint64(6), _ONE << (np.uint64(position) & np.uint64(63))


@kernel(_nrt=False, forceinline=True)
def sort_rows(ranks: Array, rows: Ints, space: SortSpace) -> None:
    """Write `rows`, which must be distinct, and their grades to `space.ordered` in rank order."""
    if rows.size <= _FEW_ROWS:
        _sort_by_counting(ranks, rows, space.positions, space.ordered)
    else:
        _sort_by_marking(ranks, rows, space)


@kernel(_nrt=False, forceinline=True)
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
    """Mark each row's position in a bit set. Its place is the number of marks below its own."""
    ordered, positions, marks, marked_words, marks_before = space
    for i in range(rows.size):
        positions[i] = ranks[rows[i]].position
    for i in range(rows.size):
        word, bit = _word_and_bit(positions[i])
        marks[word] |= bit
        block, bit = _word_and_bit(word)
        marked_words[block] |= bit
    count = np.uint64(0)
    for b in range(marked_words.size):
        words, marked_words[b] = marked_words[b], 0
        while words:
            word = np.uint64(64 * b) + _count_bits(~words & (words - _ONE))
            marks_before[word] = count
            count += _count_bits(marks[word])
            words &= words - _ONE
    for i in range(rows.size):
        word, bit = _word_and_bit(positions[i])
        slot = ordered[marks_before[word] + _count_bits(marks[word] & (bit - _ONE))]
        slot.row, slot.grade = rows[i], ranks[rows[i]].grade
    for i in range(rows.size):
        marks[_word_and_bit(positions[i])[0]] = 0
