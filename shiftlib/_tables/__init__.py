"""What the estimators share: rates, cells, the two models, and an allowance for small counts."""
