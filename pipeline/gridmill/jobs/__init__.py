"""The runner, and a folder for each kind of job. A job works with any family that has the parts it needs."""
