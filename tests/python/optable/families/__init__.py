"""The samples, one module for each family of operators."""
