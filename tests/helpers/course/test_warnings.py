import warnings
from importlib import reload

import helpers.course


def test_a_notebook_is_spared_three_deprecations_and_no_other():
    with warnings.catch_warnings(record=True, action="always") as shown:
        reload(helpers.course)
        for name in ("C", "liblinear", "dual", "tol"):
            warnings.warn(f"'{name}' was deprecated in version 1.10", FutureWarning, stacklevel=1)
    assert [str(warning.message).split()[0] for warning in shown] == ["'tol'"]
