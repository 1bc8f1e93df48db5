"""What changes once Sphinx has read the pages: numbers, search, examples, and the fit to the web or to paper."""
