"""The `publius` command. It imports `helpers`, and `helpers` never imports it."""
