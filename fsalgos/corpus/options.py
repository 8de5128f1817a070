"""The choices that settle how a corpus is read."""

import codecs
from dataclasses import dataclass, field, fields
from typing import Any

from fsalgos.errors import InputError

FORMATS = ("csv", "tsv", "json", "xlsx", "parquet", "fasttext", "lines", "document")
MULTI_LABEL_RULES = ("first", "drop", "keep")
VALIDATION_RULES = ("train", "test", "drop")
_FORMAT_SYNONYMS = {"jsonl": "json", "ndjson": "json", "xls": "xlsx", "ods": "xlsx", "html": "document"}


def _option(help: str, default: bool | None = None, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """Each option is needed only where the corpus does not speak for itself."""

    text_column: str | None = _option("Name or number of the text column. Join several with commas.")
    label_column: str | None = _option("Name or number of the label column.")
    encoding: str | None = _option("Encoding of text files, such as gb18030 or big5. Default: detected.")
    title_line: bool = _option("The first line of each text is its title.", default=False)
    title_column: str | None = _option("Name or number of the title column.")
    ignore_columns: str | None = _option("Columns to leave unread, separated by commas.")
    no_header: bool = _option("The table's first row is a document, not a header.", default=False)
    format: str | None = _option(f"One of {', '.join(FORMATS)}. Default: detected.", choices=FORMATS)
    sheet: str | None = _option("Name or number of the workbook's sheet.")
    multi_label: str | None = _option(
        "For a document with several labels: use the first, drop it, or keep the combination as a class.",
        choices=MULTI_LABEL_RULES,
    )
    validation: str | None = _option(
        "Where dev or validation documents go: train (the default), test or drop.", choices=VALIDATION_RULES
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            flag, value = "--" + option.name.replace("_", "-"), getattr(self, option.name)
            if option.default is False:
                if not isinstance(value, bool):
                    raise InputError(f"{flag} is true or false, not {value!r}.")
            elif value is not None:
                object.__setattr__(self, option.name, _checked(flag, value, option.metadata["choices"]))
        if self.encoding:
            find_codec(self.encoding)
        if self.text_column and self.text_column == self.label_column:
            raise InputError(f"--text-column and --label-column both name {self.text_column!r}.")


def _checked(flag: str, value: object, choices: tuple[str, ...]) -> str | None:
    # YAML hands a column's number over as an integer.
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{flag} takes text, not {value!r}.")
    text = str(value).strip()
    if text and choices:
        text = _FORMAT_SYNONYMS.get(text.lower(), text.lower())
        if text not in choices:
            raise InputError(f"{flag} is one of {', '.join(choices)}, not {value!r}.")
    return text or None


def find_codec(name: str) -> codecs.CodecInfo:
    """The codec behind an encoding's name, as either Python or the web spells it."""
    try:
        codec = codecs.lookup(name)
        "".encode(name)  # refuses codecs such as base64, which do not yield text
    except (LookupError, ValueError):
        import webencodings

        if not (encoding := webencodings.lookup(name)):
            raise InputError(
                f"The encoding {name!r} is unknown. Give --encoding a name such as utf-8, gb18030 or big5."
            ) from None
        codec = encoding.codec_info
    return codec
