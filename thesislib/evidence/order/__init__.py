"""The order calculus, which decides inequalities up to constants."""
