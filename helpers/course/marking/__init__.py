"""Marking one submission. A class's folder names the two steps in restoring.py and running.py.

placing.py lays its cells out, programs.py picks the code of each answer, and answers.py judges it in
the sandbox of sandbox.py. `publius mark` does this for a whole class.
"""
