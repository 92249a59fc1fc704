"""The tools that accel is compared with. Each figure is measured once and then kept in the cache."""
