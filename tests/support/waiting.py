"""Waiting and timing for all tests."""

import time
from contextlib import contextmanager

TIMEOUT_SECONDS = 240


def wait_until(condition, timeout=TIMEOUT_SECONDS):
    """Return the first true result of `condition`, and fail if there is none within `timeout` seconds."""
    start = time.monotonic()
    while not (result := condition()):
        elapsed = time.monotonic() - start
        assert elapsed < timeout, f"{condition} stayed false for {timeout} s"
        # A condition can query a server, and must leave the cores to the processes that it waits for.
        time.sleep(min(0.02 + elapsed / 20, 0.25))
    return result


@contextmanager
def assert_finishes_within(seconds, clock=time.monotonic):
    """Fail if the block takes longer. It detects a hang or quadratic time, and is no benchmark."""
    start = clock()
    yield
    assert clock() - start < seconds
