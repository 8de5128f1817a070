"""Looking a corpus over for what would flatter a score: copies, boilerplate and labels given away."""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np
import pyarrow as pa
import xxhash

from fsalgos.columnar import as_numpy
from fsalgos.corpus.canonical import CanonicalCorpus
from fsalgos.corpus.copies import Sketches, copy_groups
from fsalgos.corpus.documents import FIELDS
from fsalgos.corpus.giveaways import find_giveaways
from fsalgos.corpus.times import read_times
from fsalgos.errors import InputError
from fsalgos.text.boilerplate import Boilerplate, find_boilerplate

_SAMPLED = 2000  # documents
_END_LENGTH = 600  # characters at either end of a sampled text


class SurveyFacts(TypedDict):
    near_copies: int  # documents that are like another, and not identical
    test_copies: int  # test documents with a copy or a near-copy in the training part
    groups: int  # by the group column; 0 without one
    test_in_groups: int  # test documents of a group that the training part has too
    lone_classes: list[str]  # whose documents all stay in one fold
    grouping: str  # a digest of the groups, copies and times
    boilerplate: Boilerplate
    giveaways: list[str]


def survey(corpus: CanonicalCorpus, sketches: Iterable[Sketches]) -> tuple[pa.Table, SurveyFacts]:
    """The documents with numbers for `group`, `copies` and any `time`, and the findings."""
    documents = corpus.documents
    is_test = corpus.test_mask()
    copies = copy_groups(sketches, corpus.identical)
    named = documents["group"].to_pylist()
    columns = {"group": fold_groups(named, copies), "copies": copies}
    if any(times := documents["time"].to_pylist()):
        columns["time"] = read_times(times, lambda row: documents["id"][row].as_py())
    groups, labels = columns["group"], documents["label"]
    rows = sample_rows(copies, ~is_test if not is_test.all() else is_test)
    sample = sample_fields((texts for _, texts in corpus.shards()), rows)
    return pa.table({name: documents[name] for name in ("id", "label", "split")} | columns), {
        "near_copies": len(np.unique(corpus.identical)) - len(np.unique(copies)),
        "test_copies": int(np.isin(copies[is_test], copies[~is_test]).sum()),
        "groups": len(np.unique(groups)) if any(named) else 0,
        "test_in_groups": int(np.isin(groups[is_test], groups[~is_test]).sum()) if any(named) else 0,
        "lone_classes": _lone_classes(labels, groups),
        "grouping": xxhash.xxh3_128_hexdigest(b"".join(column.tobytes() for column in columns.values())),
        "boilerplate": sample_boilerplate(sample),
        "giveaways": find_giveaways(sample, labels.take(rows).to_pylist()),
    }


def require_columns(corpus: CanonicalCorpus, group_column: str | None, time_column: str | None) -> None:
    for role, name in (("group", group_column), ("time", time_column)):
        if name and not any(corpus.documents[role].to_pylist()):
            raise InputError(f"--{role}-column names {name!r}, in which no document has a value.")


def fold_groups(named: list[str], copies: np.ndarray) -> np.ndarray:
    """Numbers that are equal for documents that must share a fold: a named group, or else copies."""
    if not any(named):
        return copies
    numbers: dict[str | int, int] = {}
    keys = (name.strip() or copy for name, copy in zip(named, copies.tolist(), strict=True))
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int32, len(named))


def sample_rows(copies: np.ndarray, may_learn: np.ndarray) -> np.ndarray:
    """Documents are ordered by a hash, so the first ones are a random sample."""
    rows = np.flatnonzero(may_learn)
    return np.sort(rows[np.unique(copies[rows], return_index=True)[1]])[:_SAMPLED]


def sample_fields(tables: Iterable[pa.Table], rows: np.ndarray) -> dict[str, list[str]]:
    """These rising rows of the tables together, with the middles of long texts left out."""
    sample: dict[str, list[str]] = {name: [] for name in FIELDS}
    for table in tables:
        taken, rows = table.take(rows[rows < len(table)]), rows[rows >= len(table)] - len(table)
        for name, texts in sample.items():
            texts += (
                text if len(text) < 2 * _END_LENGTH else f"{text[:_END_LENGTH]}\n{text[-_END_LENGTH:]}"
                for text in taken[name].to_pylist()
            )
        if not len(rows):
            break
    return sample


def sample_boilerplate(sample: dict[str, list[str]]) -> Boilerplate:
    titles = [page or title for page, title in zip(sample["page_title"], sample["title"], strict=True)]
    return find_boilerplate(sample["text"], titles)


def _lone_classes(labels: pa.ChunkedArray, groups: np.ndarray) -> list[str]:
    table = pa.table({"label": labels, "group": groups})
    counts = table.group_by("label", use_threads=False).aggregate(
        [("group", "count_distinct"), ("group", "count")]
    )
    is_lone = (as_numpy(counts["group_count_distinct"]) == 1) & (as_numpy(counts["group_count"]) > 1)
    return sorted(counts["label"].filter(is_lone).to_pylist())


def describe_survey(facts: SurveyFacts) -> list[str]:
    lines = []
    if facts["near_copies"]:
        lines.append(f"Near-copies of other documents: {facts['near_copies']:,}. They count as repeats.")
    if facts["groups"]:
        lines.append(f"Groups: {facts['groups']:,}.")
    if lone := facts["lone_classes"]:
        lines.append(
            f"Classes that are one group, or copies of one text, cannot both train and test: "
            f"{', '.join(lone[:10])}{' and more' if lone[10:] else ''}."
        )
    return lines + facts["giveaways"]


def describe_boilerplate(found: Boilerplate, *, is_stripped: bool) -> str:
    if not found["rules"]:
        return "No boilerplate was found."
    share, where = found["documents"] / found["sampled"], "removed from" if is_stripped else "in"
    return f"Boilerplate is {where} {share:.0%} of documents, judging by {found['sampled']:,}."


def describe_split(facts: SurveyFacts, n_test: int) -> list[str]:
    overlaps = {
        "are in the training part too, or nearly so": facts["test_copies"],
        "are of a group that is in the training part too": facts["test_in_groups"],
    }
    return [
        f"{count:,} of the {n_test:,} test documents {what}, which flatters scores on this split."
        for what, count in overlaps.items()
        if count
    ]
