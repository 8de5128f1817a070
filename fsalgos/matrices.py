"""Sparse matrix helpers shared by selectors and classifiers."""

import numpy as np
from scipy import sparse

_ENTRIES_PER_CHUNK = 1 << 22


def row_chunks(matrix: sparse.csr_array, rows: np.ndarray) -> list[slice]:
    """Runs of `rows` that are small enough to copy."""
    n_chunks = 1 + int(np.diff(matrix.indptr)[rows].sum()) // _ENTRIES_PER_CHUNK
    step = max(1, -(-len(rows) // n_chunks))
    return [slice(start, start + step) for start in range(0, max(1, len(rows)), step)]


def class_sums(
    matrix: sparse.csr_array,
    labels: np.ndarray,
    n_classes: int,
    *,
    rows: np.ndarray | None = None,
    presence: bool = False,
) -> sparse.csr_array:
    """Terms x classes, in float64: each class's sum of `rows`, or its number of them holding the term."""
    rows = np.arange(matrix.shape[0]) if rows is None else rows
    total = None
    for chunk in row_chunks(matrix, rows):
        part = matrix[rows[chunk]]
        part.data = np.ones(part.nnz) if presence else part.data.astype(np.float64)
        members = np.arange(part.shape[0], dtype=part.indices.dtype)
        classes = labels[chunk].astype(members.dtype)
        shape = (n_classes, len(members))
        sums = sparse.csr_array((np.ones(len(members)), (classes, members)), shape=shape) @ part
        total = sums if total is None else total + sums
    assert total is not None
    return total.T.tocsr()


def kernel_arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Row starts, columns and float32 values. Unsigned, so kernels need not check for negative indices."""
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.uint64), columns, matrix.data.astype(np.float32, copy=False)


def submatrix(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    """`matrix[rows][:, columns]`, without a copy of all those rows."""
    parts = [matrix[rows[chunk]][:, columns] for chunk in row_chunks(matrix, rows)]
    return sparse.vstack(parts, format="csr") if parts[1:] else parts[0]
