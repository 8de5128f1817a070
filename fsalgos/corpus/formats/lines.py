"""Files with a document on each line: plain, or with fastText's labels."""

import re
from collections.abc import Iterator
from itertools import islice

from fsalgos.corpus.decoding import TextStream, split_lines
from fsalgos.corpus.formats.blocks import Block, grouped, text_block

_LABEL = re.compile(r"(?<!\S)__label__(\S*)[ \t]?")


def is_fasttext(head: str) -> bool:
    lines = list(islice((line for line in split_lines(head) if line.strip()), 50))
    # In a CSV file the labels may carry the prefix too, but a comma follows them.
    marked = sum("," not in found[1].rstrip(",") for found in map(_LABEL.search, lines) if found)
    return 2 * marked > len(lines)


def fasttext_blocks(text: TextStream) -> Iterator[Block]:
    filled = ((number, line) for number, line in enumerate(text.lines(), 1) if line.strip())
    for numbers, lines in grouped(filled, len):
        pieces = [_LABEL.split(line) for line in lines]
        labels = [[label.rstrip(",") for label in piece[1::2]] for piece in pieces]
        # fastText's own example scripts put a comma between the label and the text.
        texts = ["".join(piece[::2]).strip().removeprefix(", ") for piece in pieces]
        yield text_block(numbers, "line", label=labels, text=texts)


def line_blocks(text: TextStream) -> Iterator[Block]:
    for numbers, lines in grouped(enumerate(text.lines(), 1), len):
        yield text_block(numbers, "line", text=[line.rstrip("\r\n") for line in lines])
