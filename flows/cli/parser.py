"""The commands and their arguments, derived from the declared options."""

import argparse
import inspect
from dataclasses import Field, fields
from typing import Any, NoReturn, get_origin

from flows.options.declarations import (
    CorpusOptions,
    EvaluateCommandOptions,
    ExportOptions,
    InspectOptions,
    PluginOptions,
    PredictOptions,
)
from flows.runtime.launch import FLOWS
from fsalgos import __version__
from fsalgos.corpus.options import ReadOptions
from fsalgos.errors import InputError
from fsalgos.validation import Settings, flag
from tasks.tracking.addresses import MLFLOW_PORT

_COMMANDS: dict[str, tuple[str, type[Settings] | None]] = {
    "compare": ("compare selectors and recommend one; with no corpus, on the sample", FLOWS["compare"]),
    "study": ("compare selectors on several corpora, and rank them over all", FLOWS["study"]),
    "select": ("choose terms on the whole corpus", FLOWS["select"]),
    "train": ("train a model on the chosen terms", FLOWS["train"]),
    "predict": ("label documents with a trained model, with a confidence", PredictOptions),
    "evaluate": ("score a trained model on labelled documents, and look for drift", EvaluateCommandOptions),
    "export": ("write a model as one Python or JavaScript file without dependencies", ExportOptions),
    "inspect": ("show what is read from a corpus", InspectOptions),
    "reproduce": ("rerun a paper's experiment beside its published figures", FLOWS["reproduce"]),
    "ui": ("start the Prefect and MLflow UIs, a worker and the deployments", None),
    "methods": ("list the selectors, classifiers and their options", PluginOptions),
    "cache": ("list or prune the cached artifacts", None),
}
_LAST_ARGUMENTS = ("corpus", "input")
_COMMA_LISTS = ("names", "text_column", "ignore_columns", "keep")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class _Once(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, name: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        if earlier not in (None, value):
            parser.error(f"{name} takes one value, but is given both '{earlier}' and '{value}'")
        setattr(namespace, self.dest, value)


class _Joined(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, name: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, value if earlier is None else f"{earlier},{value}")


def _repeating(described: Field[Any]) -> Any:
    """What an option does when it is given again: a list grows, and anything else is refused."""
    if described.metadata["metavar"] in ("LIST", "RULE", "FILE.py"):
        return "append"
    return _Joined if get_origin(described.type) is list or described.name in _COMMA_LISTS else _Once


def _metavar(described: Field[Any]) -> str | None:
    return "FILE" if described.metadata["metavar"] == "LIST" else described.metadata["metavar"]


def _build_parsers() -> tuple[_Parser, dict[str, _Parser]]:
    """The program's parser, and each command's."""
    parser = _Parser(
        prog="fsalgos", description="Feature selection for Chinese and English text classification."
    )
    parser.add_argument("--version", action="version", version=f"fsalgos {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = {}
    for name, (summary, kind) in _COMMANDS.items():
        commands[name] = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if kind:
            _add_options(commands[name], kind)
    for name, port in (("--prefect-port", 4200), ("--mlflow-port", MLFLOW_PORT)):
        commands["ui"].add_argument(name, type=_port, default=port, help=f"if free (default: {port})")
    commands["cache"].add_argument("action", choices=("list", "prune"), nargs="?", default="list")
    commands["cache"].add_argument(
        "--older-than",
        type=float,
        default=0,
        metavar="DAYS",
        help="prune only what was last used before then",
    )
    return parser, commands


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"'{text}' is not a port")
    return int(text)


def _add_options(parser: argparse.ArgumentParser, kind: type[Settings]) -> None:
    defaults = kind().values()
    reading = {f.name for f in fields(ReadOptions)}
    reading_group = parser.add_argument_group("reading the corpus")
    own = inspect.get_annotations(kind)  # the command's own options come before those that it inherits
    for f in sorted(fields(kind), key=lambda f: (f.name in _LAST_ARGUMENTS, f.name not in own)):
        default = defaults[f.name]
        shown = ",".join(map(str, default)) if isinstance(default, list | tuple) else default
        help = f.metadata["help"].replace("%", "%%") + (
            "" if default is None or default is False else f" (default: {shown})"
        )
        group = reading_group if f.name in reading else parser
        if f.metadata["metavar"] == "CORPORA":
            parser.add_argument(f.name, nargs="*", metavar="CORPUS", help=help)
        elif f.metadata.get("positional"):
            parser.add_argument(f.name, nargs="?", metavar=f.metadata["metavar"], help=help)
        elif f.type is bool:
            group.add_argument(flag(f.name), dest=f.name, action="store_true", default=None, help=help)
        else:
            group.add_argument(
                flag(f.name), dest=f.name, metavar=_metavar(f), help=help, action=_repeating(f)
            )
    if issubclass(kind, CorpusOptions):
        parser.add_argument(
            "--config", metavar="FILE.yaml", action=_Once, help="options from a file; those given here win"
        )


def parse_arguments(argv: list[str]) -> dict[str, Any]:
    parser, commands = _build_parsers()
    if not argv:
        parser.parse_args(["--help"])
    if argv[0] not in commands:
        parser.parse_args(argv[:1])  # exits, with the help, the version or an error
    return vars(commands[argv[0]].parse_intermixed_args(argv[1:]))  # options may stand between positionals
