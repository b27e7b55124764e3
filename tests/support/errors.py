import pytest


def raises_code(error_type, code):
    """Like `pytest.raises`, for an error of `error_type` that has `code`."""
    return pytest.raises(error_type, check=lambda error: error.code == code)
