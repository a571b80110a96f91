"""What the notebooks of the Publius course import. Import the part you need; this module loads none."""
