"""Two-sided paired tests of whether two selectors differ, and Holm's correction."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.special import stdtr

from fsalgos.evaluation.metrics import count_classes

ALPHA = 0.05
PERMUTATIONS = 4999
ROUNDING = 1e-12  # scores closer than this differ only by the order of a sum

_EXACT_UP_TO = 12  # 2**12 arrangements cost no more than the random ones
_WORD_BITS = 64
_BLOCK_CELLS = 1 << 17  # keeps a block of permutations in the processor's cache


def corrected_t_test(differences: np.ndarray, test_to_train: float) -> float:
    """The p-value of the corrected resampled t-test (Nadeau and Bengio, 2003).

    t = mean(d) / sqrt((1/J + n_test/n_train) * var(d)), with J - 1 degrees of freedom, where d holds the
    differences on J folds and var is the sample variance. The second summand allows for the training
    documents that folds share. Without variance, p is 1 if there is no difference and otherwise 0.
    """
    differences = np.asarray(differences, dtype=np.float64)
    n_folds = len(differences)
    if n_folds < 2:
        raise ValueError("the t-test needs at least two folds")
    gap = abs(differences.mean())
    if gap < ROUNDING:
        return 1.0
    error = np.sqrt((1 / n_folds + test_to_train) * differences.var(ddof=1))
    return float(2 * stdtr(n_folds - 1, -gap / error)) if error > 0 else 0.0


def permutation_test(
    truth: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    n_classes: int,
    *,
    seed: int = 0,
    permutations: int = PERMUTATIONS,
) -> float:
    """The p-value of a paired permutation test of the difference in macro-F1 on one test set.

    A permutation swaps the two predictions of each document with probability 1/2, so only documents on which
    they disagree matter. Up to 12 of those are enumerated exactly. Otherwise p = (1 + b) / (1 + m), where b
    of m random permutations give a difference at least as large as the observed one.
    """
    differ = first != second
    if not differ.any():
        return 1.0
    ours, theirs = count_classes(truth, first, n_classes), count_classes(truth, second, n_classes)
    present = np.flatnonzero(ours.support)
    cases = np.stack([truth[differ], first[differ], second[differ]]).astype(np.int64)
    exact = cases.shape[1] <= _EXACT_UP_TO
    if exact:
        swaps = _every_swap(cases.shape[1])
    else:
        cases, sizes = _bundle(cases, n_classes)
        swaps = _random_swaps(sizes, permutations, seed)
    hit_effect, size_effect = (effect[present] for effect in _swap_effects(cases, n_classes))

    def gap(more_hits: np.ndarray | int, more_predicted: np.ndarray | int) -> np.ndarray:
        """What one side gains from the swaps, the other loses."""
        our_f1, their_f1 = (
            (side.hits[present, None] + sign * more_hits)
            / ((side.predicted + side.support)[present, None] + sign * more_predicted)
            for side, sign in ((ours, 1), (theirs, -1))
        )
        return 2 * np.abs((our_f1 - their_f1).mean(axis=0))

    observed = gap(0, 0) - ROUNDING
    extreme = sum(int((gap(hit_effect @ block, size_effect @ block) >= observed).sum()) for block in swaps)
    return extreme / 2 ** cases.shape[1] if exact else (1 + extreme) / (1 + permutations)


def _bundle(cases: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Group documents with the same truth and predictions, at most a word's bits to a bundle."""
    shape = (n_classes,) * 3
    kinds, counts = np.unique(np.ravel_multi_index(tuple(cases), shape), return_counts=True)
    n_bundles = -(-counts // _WORD_BITS)
    sizes = np.full(n_bundles.sum(), _WORD_BITS)
    sizes[n_bundles.cumsum() - 1] = counts - _WORD_BITS * (n_bundles - 1)
    return np.stack(np.unravel_index(np.repeat(kinds, n_bundles), shape)), sizes


def _every_swap(n_documents: int) -> Iterator[np.ndarray]:
    yield (np.arange(2**n_documents) >> np.arange(n_documents)[:, None]) & 1


def _random_swaps(sizes: np.ndarray, permutations: int, seed: int) -> Iterator[np.ndarray]:
    """Blocks (bundles x permutations) of swap counts: the ones among a random bit per document."""
    generator = np.random.PCG64(seed % 2**64)
    unused_bits = (_WORD_BITS - sizes).astype(np.uint64)[:, None]
    step = max(32, _BLOCK_CELLS // len(sizes))
    for done in range(0, permutations, step):
        words = generator.random_raw((len(sizes), min(step, permutations - done)))
        words >>= unused_bits
        yield np.bitwise_count(words).astype(np.int32)


def _swap_effects(cases: np.ndarray, n_classes: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """How swapping each case changes the first side's hits and predictions (classes x cases)."""
    truth, first, second = cases
    columns = np.arange(len(truth))

    def place(values: np.ndarray, rows: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((values, (rows, columns)), shape=(n_classes, len(columns)))

    ones = np.ones(len(columns), dtype=np.int32)
    gained = (second == truth).astype(np.int32) - (first == truth)
    return place(gained, truth), place(ones, second) - place(ones, first)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjusted p-values: the i-th smallest of m is multiplied by m - i + 1, keeping order.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    raw = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1.0).tolist()
