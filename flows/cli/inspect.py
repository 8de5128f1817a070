"""`fsalgos inspect`: what is read from a corpus. It starts no server and stores nothing."""

import json
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from flows.options.config_files import resolve_options
from flows.options.declarations import InspectOptions
from fsalgos.corpus.canonical import CanonicalCorpus
from fsalgos.corpus.copies import sketch
from fsalgos.corpus.facts import corpus_facts, describe_facts, require_classes
from fsalgos.corpus.notes import describe_notes
from fsalgos.corpus.reader import CorpusReader
from fsalgos.corpus.survey import (
    SurveyFacts,
    describe_boilerplate,
    describe_split,
    describe_survey,
    require_columns,
    survey,
)
from fsalgos.features.views import count_terms
from fsalgos.text.settings import TextSettings
from fsalgos.text.tokenizer import tokenize_table
from fsalgos.workers import map_in_processes

_TOP_TERMS = 50
_SHOWN = 70  # characters of a piece of boilerplate


def main(config: str | None, **given: Any) -> None:
    options = resolve_options(InspectOptions, given, config)
    options.text_settings()  # finds a mistake in them before the corpus is read
    reader = CorpusReader(options.sources()[0], options.reading, workers=options.workers)
    frequencies: Counter[str] = Counter()
    without_terms = 0
    with tempfile.TemporaryDirectory() as scratch:
        corpus = CanonicalCorpus(reader, Path(scratch) / "texts.arrow", options.workers)
        facts = corpus_facts(corpus)
        if not facts["classes"]:
            require_classes([])
        require_columns(corpus, options.group_column, options.time_column)
        _, findings = survey(corpus, (sketch(texts) for _, texts in corpus.shards()))
        text = options.text_settings(findings["boilerplate"]["rules"])
        shards = (texts for _, texts in corpus.shards())
        for counted, empty in map_in_processes(partial(_count, text), shards, options.workers):
            frequencies.update(counted)
            without_terms += empty
    shown: dict[str, Any] = {
        **facts,
        **findings,
        "empty": reader.notes["set_aside"].get("no text", {}).get("count", 0),
        "without_terms": without_terms,
        "segmenter": text.segmenter,
        "terms": len(frequencies),
        "top_terms": dict(sorted(frequencies.items(), key=lambda item: (-item[1], item[0]))[:_TOP_TERMS]),
        "reading": reader.notes,
    }
    if options.json:
        print(json.dumps(shown, ensure_ascii=False, indent=1))
    else:
        print(
            *describe_notes(reader.notes),
            *describe_facts(facts),
            *describe_survey(findings),
            *describe_split(findings, facts["test_documents"]),
            *text.remarks(),
            *_describe(shown),
            *_list_boilerplate(findings, options.strips_boilerplate),
            sep="\n",
        )


def _count(text: TextSettings, texts: pa.Table) -> tuple[dict[str, int], int]:
    """Each term's documents, and the documents without terms."""
    tokens = tokenize_table(texts, text)
    counts = count_terms(tokens).matrix
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1]).tolist()
    counted = {term: df for term, df in zip(tokens.vocabulary, frequencies, strict=True) if df}
    return counted, int(np.sum(np.diff(counts.indptr) == 0))


def _describe(facts: dict[str, Any]) -> list[str]:
    return [
        f"\nClasses: {len(facts['classes']):,}",
        *(f"{size:>9,}  {label}" for label, size in facts["classes"].items()),
        f"\nSegmenter: {facts['segmenter']}. Distinct terms: {facts['terms']:,}. "
        f"Documents without terms: {facts['without_terms']:,}.",
        "Commonest terms, by documents: "
        + ", ".join(f"{term} {df:,}" for term, df in facts["top_terms"].items()),
    ]


def _list_boilerplate(findings: SurveyFacts, is_stripped: bool) -> list[str]:
    found = findings["boilerplate"]
    lines = [f"\n{describe_boilerplate(found, is_stripped=is_stripped)}"]
    lines += [
        f"{count:>9,}  {piece[:_SHOWN]}{'...' * (len(piece) > _SHOWN)}"
        for piece, count in found["pieces"].items()
    ]
    if found["rules"] and not is_stripped:
        lines.append("`--strip boilerplate` removes it, and --json lists the rules.")
    return lines
