"""From a user's file to a tested model. Lessons 20 and 21 call this, and so does `publius train`."""

import lazy_loader

# __init__.pyi lists the names. Each is imported when it is first used, so documents load no PyTorch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
