"""Finding the slip in a wrong answer to any task: try small changes to its code, until one passes every case.

loops.py, shapes.py and names.py list the changes, search.py tries them, and rewriting.py makes one.
The advice names the slip and its line, and leaves the repair to the learner.
"""
