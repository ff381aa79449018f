"""A large cluster, simulated in one process."""
