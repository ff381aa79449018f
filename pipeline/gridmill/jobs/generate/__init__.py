"""`generate`: makes candidates in rounds, drops duplicates, and writes the rest to files."""
