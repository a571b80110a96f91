"""A module for each command: its docstring is its help, `describe` adds its arguments, and `run` does it.

Every start imports them all, so each imports pandas, PyTorch or Jupyter only inside `run`.
"""
