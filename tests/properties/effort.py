"""How long the properties are searched. `TARS_FUZZ=50 pytest tests/properties` tries fifty times as much."""

import os

from hypothesis import HealthCheck, settings

EFFORT = int(os.environ.get("TARS_FUZZ", "1"))


def examples(count, **more):
    return settings(max_examples=count * EFFORT, suppress_health_check=list(HealthCheck), **more)
