"""What serves the experiments of the book's pages. The library itself needs none of it."""
