{"lanes": 8, "scratchpad": 256}
