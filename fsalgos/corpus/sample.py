"""The sample corpus: beside this file in a wheel, and under `data/` in a checkout."""

from pathlib import Path


def sample_path() -> Path:
    packaged = Path(__file__).with_name("sample.csv")
    return packaged if packaged.exists() else Path(__file__).parents[2] / "data" / "sample.csv"
