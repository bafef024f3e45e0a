"""The numerical searches: the linear programme, mixture fits, and whole numbers of labels."""
