"""The jobs whose rows a family computes without the search driver: `rate`, `simulate` and `compare`."""
