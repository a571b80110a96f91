"""Judging a learner's answer: the one mechanism behind the lessons' exercises and the labs.

parcel.py packs a copy of the answer, and process.py hands it to worker.py, in a process that can be
ended whatever the answer does. tasks.py compares what comes back with a reference, and wording.py says so.
slips/ looks for the line at fault.
"""
