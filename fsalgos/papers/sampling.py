"""Drawing a paper's sample from any corpus. A pool is the documents that one class offers."""

from collections.abc import Iterator, Sequence

import numpy as np

from fsalgos.errors import InputError
from fsalgos.evaluation.folds import Fold, Labelled

MIN_CLASS_SIZE = 4
_NEARLY = 0.9
_MIN_TRAINING = 2  # with fewer, no term of the class alone could be a candidate


def class_pools(documents: Labelled) -> list[np.ndarray]:
    """The usable classes, largest first. Identical texts count once, so none can both train and test."""
    order = np.argsort(documents.groups, kind="stable")
    groups, starts, copies = np.unique(documents.groups[order], return_index=True, return_counts=True)
    # Copies may differ in label, and always taking the first could favour one class.
    distinct = np.sort(order[starts + groups % copies])
    labels = documents.labels[distinct]
    pools = [distinct[labels == label] for label in np.flatnonzero(np.bincount(labels) >= MIN_CLASS_SIZE)]
    if len(pools) < 2:
        raise InputError(
            f"A paper's experiment needs at least 2 classes with {MIN_CLASS_SIZE} different texts each, "
            f"and this corpus has {len(pools)}."
        )
    return sorted(pools, key=len, reverse=True)


def generators(seed: int, repeats: int) -> Iterator[tuple[int, np.random.Generator]]:
    """More repeats add samples, and leave the earlier ones as they were."""
    return ((repeat, np.random.default_rng([seed, repeat])) for repeat in range(repeats))


def draw_classes(
    pools: list[np.ndarray], n_classes: int, size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Shuffled pools, largest first: any that have `size` documents, or the largest if too few have."""
    n_classes = min(n_classes, len(pools))
    n_eligible = max(n_classes, sum(len(pool) >= size for pool in pools))
    return [random.permutation(pools[i]) for i in np.sort(random.choice(n_eligible, n_classes, False))]


def hold_out(
    pools: list[np.ndarray], test_share: float, repeats: int, seed: int, limits: Sequence[int] | None = None
) -> list[Fold]:
    """A split per seed that tests the same share of each class, and trains on the rest up to `limits`."""
    folds = []
    for repeat, random in generators(seed, repeats):
        train, test = [], []
        for pool in pools:
            shuffled, n_test = random.permutation(pool), _test_size(pool, test_share)
            test.append(shuffled[:n_test])
            train.append(shuffled[n_test:])
        folds.append(join_fold(_thinned(train, limits, random) if limits else train, test, repeat))
    return folds


def falling_sizes(
    pools: list[np.ndarray], test_share: float, ratio: float, largest: int | None = None
) -> list[int]:
    """Training sizes that fall geometrically, from the first class's to `ratio` times fewer."""
    available = len(pools[0]) - _test_size(pools[0], test_share)
    first = min(available, largest or available)
    return [max(_MIN_TRAINING, round(size)) for size in np.geomspace(first, first / ratio, len(pools))]


def join_fold(train: list[np.ndarray], test: list[np.ndarray], repeat: int) -> Fold:
    return Fold(np.sort(np.concatenate(train)), np.sort(np.concatenate(test)), repeat)


def _thinned(parts: list[np.ndarray], limits: Sequence[int], random: np.random.Generator) -> list[np.ndarray]:
    """Each falling limit goes to any class that can nearly fill it.

    Which classes end up small moves the scores more than the split does, so the seeds must vary it.
    """
    waiting, thinned = list(parts), []
    for limit in limits:
        enough = _NEARLY * min(limit, max(map(len, waiting)))
        able = [number for number, part in enumerate(waiting) if len(part) >= enough]
        thinned.append(waiting.pop(random.choice(able))[:limit])
    return thinned


def _test_size(pool: np.ndarray, share: float) -> int:
    return max(1, round(share * len(pool)))
