import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("THESISLIB_INTERPRET_SECONDS", "0")  # test the machine code, whatever is in the cache

# A first call may compile a kernel, so no example has a deadline.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
