"""The lessons as a static site, built by Sphinx from their stored outputs."""
