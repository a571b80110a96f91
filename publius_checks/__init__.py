"""The labs' checks: a folder for each lab, whose tasks.py has its `TASKS` and its `question_numbers`.

A folder's __init__.py imports nothing, so that the process which runs an answer loads only what it needs.
"""

import sys

import cloudpickle

# The sandbox in which a submission runs lacks this package, so what a case needs of it is copied.
cloudpickle.register_pickle_by_value(sys.modules[__name__])
