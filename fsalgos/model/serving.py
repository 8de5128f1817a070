"""The loader that MLflow calls to serve a model. Stored MLflow models name this module."""

from typing import Any

import numpy as np

from fsalgos.model.folder import load_model


class ServedModel:
    def __init__(self, folder: str) -> None:
        self._model = load_model(folder)

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> np.ndarray:
        """Takes a list of texts, or records with `text` and optionally the other fields."""
        import pandas as pd

        frame = pd.DataFrame([model_input] if _is_one_record(model_input) else model_input)
        return self._model.predict(frame.iloc[:, 0] if frame.shape[1] == 1 else frame, workers=1)


def _is_one_record(model_input: Any) -> bool:
    values = model_input.values() if isinstance(model_input, dict) else [model_input]
    return all(isinstance(value, str) or getattr(value, "ndim", 1) == 0 for value in values)


def _load_pyfunc(folder: str) -> ServedModel:
    return ServedModel(folder)
