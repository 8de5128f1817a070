"""Classifiers that scikit-learn fits."""

from typing import Annotated, Any

import numpy as np
from scipy import sparse

from fsalgos.classifiers.linear import Linear
from fsalgos.methods import Method
from fsalgos.validation import Between


def logistic(
    rows: sparse.csr_array,
    labels: np.ndarray,
    n_classes: int,
    *,
    c: Annotated[float, Between(0, above_low=True)] = 1.0,
) -> Linear:
    """Multinomial logistic regression."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(alpha=1 / c, solver="lbfgs", max_iter=5000).fit(
        rows.astype(np.float64), labels
    )
    weights, bias = fitted.coef_, fitted.intercept_
    if n_classes == 2:
        weights, bias = np.vstack([-weights, weights]), np.concatenate([-bias, bias])
    return Linear(sparse.csr_array(weights.T), np.zeros(n_classes), bias)


def estimator_method(estimator: Any, seed: int) -> Method:
    """Any scikit-learn classifier as a method. Its name holds a digest of all its parameters."""
    import joblib
    from sklearn import clone

    estimator = clone(estimator)
    parameters = estimator.get_params()
    unseeded = [name for name in parameters if name.endswith("random_state") and parameters[name] is None]
    estimator.set_params(**dict.fromkeys(unseeded, seed))

    def fit(rows: sparse.csr_array, labels: np.ndarray, n_classes: int) -> Any:
        return clone(estimator).fit(rows.astype(np.float64), labels)

    fit.__module__ = type(estimator).__module__
    return Method(f"{type(estimator).__name__}-{joblib.hash(estimator)}", fit)
