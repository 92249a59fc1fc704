{"dram_latency": 1, "lanes": 8, "scratchpad": 4096}
