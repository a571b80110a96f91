"""The checks of the CRF lab."""
