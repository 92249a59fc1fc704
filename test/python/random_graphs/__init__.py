"""Random graphs on random targets, compared with NumPy. docs/testing.md says how to run them."""
