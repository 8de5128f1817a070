"""Segment: a shard of texts to its tokens."""

import pyarrow as pa

from fsalgos.columnar import as_numpy, list_column, list_parts, string_column
from fsalgos.text.settings import TextSettings
from fsalgos.text.tokenizer import tokenize_table
from fsalgos.text.tokens import Tokens
from fsalgos.workers import in_process
from tasks.store.artifacts import Artifact, Draft, Store
from tasks.store.facts import IngestFacts, TokenFacts
from tasks.store.fingerprint import code_digest
from tasks.store.references import load_texts
from tasks.store.stage import stage_task

_PLACE = ("document", "field", "paragraph", "sentence")


def segment_shard(
    store: Store, corpus: Artifact[IngestFacts], shard: int, text: TextSettings, processes: int
) -> Artifact[TokenFacts]:
    """Cut one shard into terms that keep their field, paragraph and sentence."""

    def compute(draft: Draft) -> TokenFacts:
        tokens = in_process(tokenize_table, load_texts(corpus, shard), text, workers=processes)
        places = {name: getattr(tokens, name) for name in _PLACE}
        draft.write("sentences", pa.table(places | {"terms": list_column(tokens.starts, tokens.terms)}))
        draft.write("gaps", pa.table({"after_gap": tokens.after_gap}))
        draft.write("vocabulary", pa.table({"term": string_column(tokens.vocabulary)}))
        return {"documents": tokens.n_documents, "tokens": len(tokens.terms)}

    return store.get(corpus.facts["shards"][shard], text, code_digest(__name__), compute)


def load_tokens(shard: Artifact[TokenFacts]) -> Tokens:
    sentences = shard.read("sentences")
    starts, terms = list_parts(sentences["terms"])
    return Tokens(
        n_documents=shard.facts["documents"],
        vocabulary=shard.read("vocabulary")["term"].to_pylist(),
        **{name: as_numpy(sentences[name]).copy() for name in _PLACE},
        starts=starts.astype("int32"),
        terms=terms.copy(),
        after_gap=shard.read("gaps")["after_gap"].to_numpy(),
    )


segment = stage_task("segment", segment_shard)
