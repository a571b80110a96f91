"""The CRF layer, and BiLSTM taggers trained with it or without it."""

import lazy_loader

# __init__.pyi lists the names. Each is imported when it is first used, so the CRF layer loads no pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
