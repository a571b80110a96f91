"""The `publius` command, the learner's folder, and the check of an installation."""
