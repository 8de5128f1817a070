"""A column of dates as people write them, to numbers that sort as the dates do."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from fsalgos.errors import InputError

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_COMPACT = re.compile(r"(19|20)[0-9]{2}(0[1-9]|1[0-2])([0-9]{2})*")
_OPEN_ORDER = re.compile(r"(?<![0-9:./-])([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{1,2})(?![0-9])")
_ORDERS = {"day first": (4, 3, 1), "month first": (4, 1, 3), "year first": (1, 3, 4)}
_EASTERN = [
    (r"([0-9]+) ?[年년] ?([0-9]+) ?[月월] ?([0-9]+) ?[日号號일]?", r"\1-\2-\3 "),
    (r"([0-9]{4}) ?[年년] ?([0-9]+) ?[月월]", r"\1-\2-1 "),
    (r"([0-9]{4}) ?[年년]", r"\1-1-1 "),
    (r"\(?(星期|周)[一二三四五六日天]\)?", " "),
    (r"([0-9]+)[时時点點](?:([0-9]+)分?)?(?:([0-9]+)秒)?", lambda at: f"{at[1]}:{at[2] or 0}:{at[3] or 0}"),
    (r"(?:下午|晚上|傍晚) ?(?=(?:1[3-9]|2[0-3]):)", " "),  # already on the 24-hour clock
    (r"(?:下午|晚上|傍晚) ?([0-9:]+)", r" \1 PM"),
    (r"(?:上午|早上|凌晨) ?([0-9:]+)", r" \1 AM"),
]
_ADVICE = "Write the dates of --time-column as 2024-01-31."


def read_times(cells: Sequence[str], name: Callable[[int], str]) -> np.ndarray:
    """`name` gives the document at an index. A column of plain numbers keeps their order.

    >>> np.argsort(read_times(["2024年3月1日", "Feb 2, 2024", "31/01/2024"], str)).tolist()
    [2, 1, 0]
    """
    written = {cell: unicodedata.normalize("NFKC", cell).strip() for cell in cells}
    texts = list(written.values())
    if all(map(_NUMBER.fullmatch, texts)) and not all(map(_COMPACT.fullmatch, texts)):
        seconds = list(map(float, texts))
    else:
        order = _order_of(texts)
        seconds = [_seconds(text, order) for text in texts]
    by_cell = dict(zip(written, seconds, strict=True))
    times = np.fromiter(map(by_cell.__getitem__, cells), float, len(cells))
    if len(bad := np.flatnonzero(np.isnan(times))):
        cell = cells[bad[0]].strip()[:40]
        fault = f"{cell!r}, which is no date with a year" if cell else "no date"
        others = f", and {len(bad) - 1:,} more have none" if len(bad) > 1 else ""
        raise InputError(f"The document {name(bad[0])} has {fault}{others}. {_ADVICE}")
    return times


def _order_of(texts: list[str]) -> str:
    """The one way in which all dates such as 01/02/2024 can be read."""
    found = list({date[0]: date for date in map(_OPEN_ORDER.search, texts) if date}.values())
    readings = {order: [_date(date, order) for date in found] for order in _ORDERS}
    possible = [order for order, dates in readings.items() if all(dates)]
    if not possible:
        best = max(readings, key=lambda order: sum(map(bool, readings[order])))
        odd = found[readings[best].index("")][0]
        raise InputError(f"The date {odd} cannot be read {best}, as others are. {_ADVICE}")
    for date, *read in zip(found, *(readings[order] for order in possible), strict=True):
        if len(set(read)) > 1:
            raise InputError(
                f"The date {date[0]} may be {' or '.join(dict.fromkeys(read))}, and no other date in the "
                f"column settles it. {_ADVICE}"
            )
    return possible[0]


def _date(found: re.Match[str], order: str) -> str:
    year, month, day = (found[group] for group in _ORDERS[order])
    with suppress(ValueError):
        layout = f"%{'Y' if year[2:] else 'y'}-%m-%d"
        return datetime.strptime(f"{year}-{month}-{day}", layout).date().isoformat()
    return ""


def _seconds(text: str, order: str) -> float:
    """NaN for what is no date. Times without a zone are taken to share one."""
    from dateutil import parser

    try:
        moment = datetime.fromisoformat(text if not text.isdigit() or len(text) == 8 else "")
    except ValueError:
        text = _OPEN_ORDER.sub(lambda found: _date(found, order), text)
        text = f"{text[:4]}-{text[4:]}" if len(text) == 6 and text.isdigit() else text
        for pattern, replacement in _EASTERN if not text.isascii() else ():
            text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
        try:
            with warnings.catch_warnings(action="ignore"):  # about names of zones
                moment = parser.parse(text, default=datetime.min)
        except (ValueError, OverflowError):
            return np.nan
    return np.nan if moment.year < 1000 else moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
