"""The checks of the logistic regression lab."""
