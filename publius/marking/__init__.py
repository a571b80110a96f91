"""Marking a class, from a platform's zip to its gradebook. whole_class.py has the steps in order.

helpers/course/marking/ judges the code of one submission.
"""
