{"devices": 2}
