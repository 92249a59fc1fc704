"""Short computations near the importers' patterns, with constants and inputs at the extremes."""
