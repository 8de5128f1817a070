"""Where sentences, paragraphs and fields end.

Ends are written into the text as control characters, only at white space, so that they pass through
any segmenter as tokens of their own and change no term.
"""

import re

SENTENCE_END, PARAGRAPH_END, FIELD_END = "\x01", "\x02", "\x03"
MARKS = SENTENCE_END + PARAGRAPH_END + FIELD_END

# How much each token closes: 1 a sentence, 2 a paragraph, 3 a field.
CLOSES = {"。": 1, "!": 1, "?": 1, SENTENCE_END: 1, PARAGRAPH_END: 2, FIELD_END: 3}

# A line break is a paragraph's end unless it is a hard wrap: a long line that stops in mid-text,
# followed by one that is neither indented nor blank.
_PARAGRAPH_BREAK = re.compile(
    r"""\n(?: \s+ | (?<=[。!?]\n) | (?<=[。!?]["”’)]\n) | (?<![^\n]{30}\n) )""", re.VERBOSE
)
# A full stop before white space, unless it closes an initial or a common abbreviation.
_FULL_STOP = re.compile(
    r"""\. (?<!\b[A-Za-z]\.) (?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs)\.) (?<!\b(?:Mrs|Sen|Rep|Gen|Fig)\.)
        (?! (?<=Co\.)\s+[a-z] | (?<=Inc\.|Ltd\.|etc\.)\s+[a-z] | (?<=Corp\.)\s+[a-z] )
        ["'”’)]* (?=\s)""",
    re.VERBOSE,
)


def mark_ends(text: str) -> str:
    """Mark the paragraph breaks and full stops of a normalised text."""
    text = _FULL_STOP.sub(_after_stop, text)
    return _PARAGRAPH_BREAK.sub(PARAGRAPH_END, text)


def _after_stop(stop: re.Match[str]) -> str:
    return stop[0] + SENTENCE_END
