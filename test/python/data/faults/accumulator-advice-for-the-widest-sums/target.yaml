{"accumulators": 64, "lanes": 32}
