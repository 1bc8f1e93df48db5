"""What changes once Sphinx has read the pages: numbers, search, downloads, examples and the fit to paper."""
