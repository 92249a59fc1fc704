{"scratchpad": 2000, "devices": 2}
