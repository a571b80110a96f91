"""The checks of the BiLSTM-CRF lab."""
