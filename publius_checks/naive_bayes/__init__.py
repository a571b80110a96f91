"""The checks of the Naive Bayes lab."""
