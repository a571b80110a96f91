"""What the checks of several labs share. No lab imports from another."""
