"""Pretrained models: fetching them, loading them, and their vectors for texts and words."""

import lazy_loader

# __init__.pyi lists the names. Each is imported when it is first used, so fetching a model loads no PyTorch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
