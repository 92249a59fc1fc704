{"lanes": 8}
