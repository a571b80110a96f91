"""Users' own files: reading them, checking them, and writing results back."""

import lazy_loader

# __init__.pyi lists the names. Each is imported when it is first used, so saving a file loads no pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
