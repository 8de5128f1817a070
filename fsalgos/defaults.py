"""Defaults that the flows and the scikit-learn API share."""

DEFAULT_SELECTOR = "sieve"
DEFAULT_K = 200
