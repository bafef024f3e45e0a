"""Numerical searches: the linear programme, mixture fits, p-values, and numbers of labels."""
