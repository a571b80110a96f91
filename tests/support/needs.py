import os

import pytest


def required(what, found):
    """A program or a download that is missing is a skip with a reason, or a failure under CI=true."""
    if not found:
        reason = f"This test needs {what}."
        if os.environ.get("CI") == "true":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    return found
