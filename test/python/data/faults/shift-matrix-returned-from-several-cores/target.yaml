{"cores_per_device": 3}
