{"tile_load_cycles": 4, "matrix_rows_per_cycle": 4, "lanes": 64, "scratchpad": 256}
