"""The record of what a reader read and left out, and its wording."""

from typing import Any

PLACES_SHOWN = 5
BLANK_SPLIT = "Documents with a blank split, used for training"
_COLUMNS_SHOWN = 8
_LAYOUT_ROLES = ("text", "title", "summary", "keywords", "label", "id", "split")
_RARELY_MISTAKEN = {"utf-8", "utf-16le", "utf-16be", "gb18030"}


class Notes:
    """Collects facts while a corpus is read. Places are relative, so they survive a renamed corpus."""

    def __init__(self, title_line: bool = False) -> None:
        self.documents = 0
        self.formats: list[str] = []
        self.tables: list[str] = []
        self.columns: dict[str, list[str]] = {}
        self.unused_columns: list[str] = []
        self.unused_prose: list[str] = []  # those of them that hold text, which nobody asked to leave out
        self.width = 0  # of a table whose columns are known by number alone
        self.title_line = title_line
        self.delimiter: str | None = None
        self.class_names: dict[str, str] = {}  # by number, where a file lists them
        self.garbled = 0
        self.has_splits = False
        self._encodings: dict[str, dict[str, Any]] = {}
        self._set_aside: dict[str, dict[str, Any]] = {}
        self._remarks: dict[str, dict[str, Any]] = {}
        self._warnings: list[str] = []

    def name_format(self, name: str) -> None:
        if name not in self.formats:
            self.formats.append(name)

    def count_encoding(self, encoding: str, place: str) -> None:
        _tally(self._encodings, encoding, place)

    def set_aside(self, reason: str, place: str) -> None:
        _tally(self._set_aside, reason, place)

    def remark(self, warning: str, place: str) -> None:
        """A warning that may apply in many places. It is given once, with their count."""
        _tally(self._remarks, warning, place)

    def warn(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.append(warning)

    def layout(self) -> dict[str, Any]:
        """How the fields were read, so that a model can read its input the same way."""
        columns = {role: list(names) for role, names in self.columns.items() if role in _LAYOUT_ROLES}
        used = {name for names in columns.values() for name in names}
        others = [*self.unused_columns, *(name for names in self.columns.values() for name in names)]
        ignored = [name for name in dict.fromkeys(others) if name not in used]
        return {
            "columns": columns,
            "ignored": ignored,
            "width": self.width,
            "title_line": self.title_line,
            "delimiter": self.delimiter,
            "class_names": dict(self.class_names),
        }

    @property
    def decoded(self) -> bool:
        """Whether any text came from bytes."""
        return bool(self._encodings)

    def as_dict(self) -> dict[str, Any]:
        remarks = [
            f"{warning}: {_count_and_places(tally)}."
            for warning, tally in self._remarks.items()
            if warning != BLANK_SPLIT or self.has_splits
        ]
        encodings = sorted(self._encodings.items(), key=lambda item: -item[1]["count"])
        return {
            "format": ", ".join(self.formats),
            "documents": self.documents,
            "tables": {"count": len(self.tables), "places": self.tables[:PLACES_SHOWN]},
            "columns": {role: ",".join(names) for role, names in self.columns.items()},
            "layout": self.layout(),
            "unused_columns": list(self.unused_columns),
            "encodings": {name: tally["count"] for name, tally in encodings},
            "set_aside": {reason: dict(tally) for reason, tally in self._set_aside.items()},
            "warnings": [*self._warnings, *remarks],
        }


def describe_notes(notes: dict[str, Any]) -> list[str]:
    """The lines that tell the user what was read."""
    lines = [f"Read {counted(notes['documents'], 'document')} ({notes['format']})."]
    if notes["tables"]["count"]:
        lines.append(f"Tables: {_count_and_places(notes['tables'])}.")
    if notes["columns"]:
        used = ", ".join(f"{role} from {name!r}" for role, name in notes["columns"].items())
        unused = f" Not read: {quoted(notes['unused_columns'])}." if notes["unused_columns"] else ""
        lines.append(f"Columns: {used}.{unused}")
    if names := notes.get("layout", {}).get("class_names"):
        lines.append(f"Numbered classes were named from their list: {min(names)} is {names[min(names)]!r}.")
    if notes["encodings"]:
        read_as = ", ".join(f"{name} ({counted(n, 'file')})" for name, n in notes["encodings"].items())
        doubt = "" if set(notes["encodings"]) <= _RARELY_MISTAKEN else " If that is wrong, give --encoding."
        lines.append(f"Encoding: {read_as}.{doubt}")
    lines += [f"Set aside, {why}: {_count_and_places(tally)}." for why, tally in notes["set_aside"].items()]
    return lines + [f"Warning: {warning}" for warning in notes["warnings"]]


def place_in(part: str, unit: str, number: int) -> str:
    """Such as `row 3`, or `train.csv row 3` where the corpus has several parts."""
    return f"{part} {unit} {number}".lstrip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(names: list[str]) -> str:
    """The first few names, each cut short, for a message."""
    shown = [repr(name if len(name) <= 40 else name[:40] + "...") for name in names[:_COLUMNS_SHOWN]]
    return ", ".join(shown) + (", ..." if len(names) > _COLUMNS_SHOWN else "")


def _tally(tallies: dict[str, dict[str, Any]], key: str, place: str) -> None:
    tally = tallies.setdefault(key, {"count": 0, "places": []})
    tally["count"] += 1
    if place and len(tally["places"]) < PLACES_SHOWN:
        tally["places"].append(place)


def _count_and_places(tally: dict[str, Any]) -> str:
    more = ", ..." if tally["count"] > len(tally["places"]) else ""
    return f"{tally['count']:,} ({', '.join(tally['places'])}{more})"
