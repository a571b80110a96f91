"""Python imports this as it starts. It spares each of the tests' hundreds of processes a second or so."""

import atexit
import gc
import sys

# With PyTorch or pandas loaded, each full search for garbage walks through a million objects.
gc.set_threshold(50_000)
atexit.register(gc.freeze)  # so that an ending process makes no such search

# jsonschema takes a second to build this optional parser of web addresses, which no notebook's schema uses.
sys.modules["rfc3987_syntax"] = None
