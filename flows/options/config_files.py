"""Options from files: `--config`, and the comparison that `train --from` continues."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import yaml

from flows.options.declarations import CompareOptions, FlowOptions, InputOptions, RunOptions, TrainOptions
from fsalgos.corpus.decoding import decode
from fsalgos.errors import InputError

CONFIG = "config.yaml"
RUN_INDEX = "run.json"
# These say where and how a run happens, but never change its results.
_WITHOUT_EFFECT_ON_RESULTS = ("out", "details", "workers", "dask", "experiment", "from_run")
# A file that names code would run it for whoever opens the file. So none is written with it, or may hold it.
_CODE = "plugin"


def resolve_options[Chosen: InputOptions](
    kind: type[Chosen], given: Mapping[str, Any], config: str | None = None
) -> Chosen:
    """What was given wins over the config file, and that over the comparison named by `from_run`."""
    values = _read_config(kind, Path(config).expanduser()) if config else {}
    given = {name: value for name, value in given.items() if not _is_left_out(name, value)}
    if given.get("test"):
        values.pop("folds", None)
    values |= given
    if kind is TrainOptions and values.get("from_run"):
        values = _recommended(Path(values["from_run"]).expanduser()) | values
    return kind.parse(values).anchored(Path.cwd())


def _is_left_out(name: str, value: Any) -> bool:
    return value is None or (name == "corpus" and value == [])


def result_settings(options: FlowOptions) -> dict[str, Any]:
    """The options that shape a run's results, as plain values."""
    values = {
        name: value
        for name, value in options.values().items()
        if name not in (*_WITHOUT_EFFECT_ON_RESULTS, _CODE)
    }
    return json.loads(json.dumps({"corpus": None} | values, default=repr))


def config_text(options: RunOptions, command: str) -> str:
    settings = yaml.safe_dump(
        result_settings(options), allow_unicode=True, sort_keys=False, default_flow_style=None
    )
    plugins = " --plugin FILE.py" * len(getattr(options, _CODE, None) or ())
    return f"# Repeat this run with: fsalgos {command} --config {CONFIG}{plugins}\n{settings}"


def _read_config(kind: type[InputOptions], path: Path) -> dict[str, Any]:
    """Paths in the file are relative to the file."""
    try:
        text = decode(path.read_bytes(), None)
        values = yaml.safe_load(text) or {}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} should hold lines of `option: value`.")
    pairs = getattr(yaml.compose(text), "value", ()) if values else ()
    names = Counter(str(key.value).replace("-", "_") for key, _ in pairs)
    if repeated := [name for name, times in names.items() if times > 1]:
        raise InputError(f"{path} sets {repeated[0]} more than once. Keep one, with a list if need be.")
    values = {str(name).replace("-", "_"): value for name, value in values.items() if value is not None}
    if _CODE in values:
        raise InputError(f"{path} names a plugin, but only --plugin runs code. Take that line out.")
    for alias, name in (("from", "from_run"), ("corpora", "corpus")):
        if alias in values:
            values[name] = values.pop(alias)
    anchored = kind.parse(values).anchored(path.absolute().parent)
    return {name: getattr(anchored, name) for name in values}


def read_comparison(run: Path) -> dict[str, Any]:
    """The index of a comparison's result folder."""
    with suppress(OSError, ValueError, TypeError):
        index = json.loads((run / RUN_INDEX).read_bytes())
        if "recommendation" in index:
            return index
    raise InputError(f"{run} is not the result folder of a comparison: it has no readable {RUN_INDEX}.")


def _recommended(run: Path) -> dict[str, Any]:
    from fsalgos.selectors.registry import parse_selector, with_terms
    from fsalgos.selectors.settings import terms_of

    index = read_comparison(run)
    advice, compared = index["recommendation"], _read_config(CompareOptions, run / CONFIG)
    shared = {f.name: compared[f.name] for f in fields(TrainOptions) if f.name in compared}
    if index["format"] == 1:  # it saved the choice that `auto` made for that corpus as if it were the user's
        needed_jieba = shared.get("user_dict") or index["corpus"].get("chinese_share", 0) >= 0.01
        if shared.get("segmenter") == ("jieba" if needed_jieba else "words"):
            del shared["segmenter"]
    # A second copy of a method is listed as `name#2`.
    selector, classifier = (advice[name].partition("#")[0] for name in ("selector", "classifier"))
    return shared | {
        "selector": with_terms(selector, terms_of(parse_selector(selector, shared.get("terms")))),
        "terms": None,
        "classifier": classifier,
        "k": advice["k"],
        "corpus": str(CompareOptions.parse(compared).sources()[0]),
        "all_documents": "test" in compared or (not index["given_split"]),
    }
