"""The checks of the attention lab."""
