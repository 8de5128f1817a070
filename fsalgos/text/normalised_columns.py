"""`normalise` for a whole Arrow column, in compiled code that other threads can run beside.

Most characters are normalised alike wherever they stand, so a table of what `normalise` makes of each will
do. A text with any other, such as a combining mark or an HTML entity, goes to `normalise` itself.
"""

import unicodedata

import numpy as np
import pyarrow as pa

from fsalgos.columnar import flag_column, string_column, string_parts, strings_from_parts, whole
from fsalgos.compiled import kernel, worth_compiling
from fsalgos.text.code_points import CodeTable, code_points
from fsalgos.text.normalise import normalise

_NEEDS_CONTEXT = -1
_LONGEST, _LENGTH_AT = 4, 32  # an entry holds its bytes of UTF-8, and above them their number
_BLANK = 1 << 40
_SPACE = ord(" ") | 1 << _LENGTH_AT | _BLANK
_NBSP = np.array(list(b"&nbsp"), np.uint32)  # so common in scraped text that it has a way of its own
_RETURN, _NEWLINE, _SEMICOLON = map(ord, "\r\n;")


def normalise_column(column: pa.ChunkedArray) -> pa.Array:
    texts = whole(column)
    data, starts = string_parts(texts)
    if starts[0] == starts[-1]:
        return texts
    if not worth_compiling(int(starts[-1] - starts[0])):
        return string_column(list(map(normalise, texts.to_pylist())))
    data, starts, is_left = _TABLE.run(_rewrite, *code_points(data, starts))
    result = strings_from_parts(data, starts)
    if not is_left.any():
        return result
    import pyarrow.compute as pc

    others = [normalise(texts[row].as_py()) for row in np.flatnonzero(is_left).tolist()]
    return pc.replace_with_mask(result, flag_column(is_left), string_column(others))


def normalised_alone(character: str) -> str | None:
    """What `normalise` makes of it inside a text, unless that depends on its neighbours."""
    opening = unicodedata.normalize("NFKD", character)[0]
    category = unicodedata.category(opening)
    is_joining_letter = "\u1100" <= opening <= "\u11ff" or opening == "\U00016d67"  # jamo; a Kirat Rai vowel
    may_join = category[0] == "M" or is_joining_letter or (category == "Lm" and opening > "\uffff")
    return None if may_join or character == "&" else normalise(f"|{character}|")[1:-1]


def _entry(character: str) -> int:
    piece = normalised_alone(character) or ""
    data, is_blank = piece.encode(), piece in (" ", "\t", "\n")
    if not 0 < len(data) <= _LONGEST or not (is_blank or piece == piece.strip()):
        return _NEEDS_CONTEXT
    return int.from_bytes(data, "little") | len(data) << _LENGTH_AT | _BLANK * is_blank


_TABLE = CodeTable(_entry)


@kernel
def _rewrite(
    points: np.ndarray, entries: np.ndarray, firsts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The texts as UTF-8, where each starts, and which are left empty because they need context."""
    data, starts = np.empty(_LONGEST * len(points), np.uint8), np.zeros(len(firsts), np.int32)
    is_left, end = np.zeros(len(firsts) - 1, np.bool_), np.uint64(0)
    for text in range(len(is_left)):
        own, at = points[firsts[text] : firsts[text + 1]], 0
        start = last_visible = end
        while at < len(own) - 1:
            point = own[np.uint64(at)]
            entry = entries[point]
            at += 1
            if entry <= 0:
                if entry == 0:
                    return None
                matched = 0
                while matched < len(_NBSP) and own[at - 1 + matched] == _NBSP[matched]:
                    matched += 1
                if matched < len(_NBSP):
                    is_left[text], last_visible = True, start
                    break
                at += matched - 1
                at, entry = at + (own[at] == _SEMICOLON), _SPACE
            if entry & _BLANK and (end == start or (point == _RETURN and own[at] == _NEWLINE)):
                continue
            for place in range(_LONGEST):
                data[end + np.uint64(place)] = entry >> 8 * place
            end += np.uint64(entry >> _LENGTH_AT & 7)
            last_visible = last_visible if entry & _BLANK else end
        starts[text + 1] = end = last_visible
    return data[:end].copy(), starts, is_left
