"""The checks of the Viterbi lab."""
