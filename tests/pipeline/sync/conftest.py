from tests.support.cluster import site  # noqa: F401
