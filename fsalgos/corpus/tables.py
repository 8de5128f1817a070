"""From the rows of a table to documents."""

from collections.abc import Iterable, Iterator

from fsalgos.corpus.columns import Roles, choose_columns
from fsalgos.corpus.documents import RawDocuments
from fsalgos.corpus.formats.blocks import Block
from fsalgos.corpus.labels import LIST_SEPARATOR
from fsalgos.corpus.notes import Notes, place_in
from fsalgos.corpus.request import Request

_LIST_JOINERS = {"label": LIST_SEPARATOR, "keywords": "; "}


def table_documents(
    blocks: Iterable[Block], options: Request, notes: Notes, *, labelled: bool
) -> Iterator[RawDocuments]:
    roles: Roles = {}
    chosen_for = None
    for block in blocks:
        if (block.part, block.names) != chosen_for:  # a JSON key may first appear late in the file
            roles = choose_columns(block, options, notes, labelled=labelled)
            chosen_for = (block.part, block.names)
        yield _raw_documents(block, roles)


def _raw_documents(block: Block, roles: Roles) -> RawDocuments:
    columns = {}
    for role, names in roles.items():
        cells = [block.texts(name, _LIST_JOINERS.get(role, " ")) for name in names]
        joined = ("\n\n".join(filter(None, row)) for row in zip(*cells, strict=True))
        columns[role] = cells[0] if len(cells) == 1 else list(joined)
    prefix = f"{block.part}:" if block.part else ""
    places = [f"{prefix}{number}" for number in block.numbers]
    ids = columns.get("id")
    columns["id"] = [own.strip() or place for own, place in zip(ids, places, strict=True)] if ids else places
    for role, given in (("label", block.label), ("split", block.split)):
        if given and role not in columns:
            columns[role] = [given] * len(block.numbers)
    return RawDocuments(columns, lambda row: place_in(block.part, block.unit, block.numbers[row]))
