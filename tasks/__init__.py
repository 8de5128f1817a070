"""Prefect tasks, the artifact store and MLflow logging."""

import os

# Prefect and MLflow report usage to their makers unless told otherwise before they are imported.
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}

# Tasks already fill the cores, and sums split among BLAS threads round differently.
for _name, _value in {**NO_TELEMETRY, "OPENBLAS_NUM_THREADS": "1"}.items():
    os.environ.setdefault(_name, _value)
