"""The checks of the evaluation lab."""
