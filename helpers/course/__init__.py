"""Lessons' exercises and quizzes, the labs, and the judge. It also quietens two libraries' warnings."""

import warnings

# scikit-learn 1.10 deprecates these settings of LogisticRegression, which the lessons and labs use. It needs
# Python 3.12, and earlier releases lack the replacements.
warnings.filterwarnings("ignore", r".*'(C|liblinear|dual)' was deprecated in version 1\.10", FutureWarning)
# NumPy 2.6 warns of how seqeval adds up its counts, which a learner can do nothing about.
warnings.filterwarnings("ignore", r"np\.append converted", FutureWarning, module="seqeval")
