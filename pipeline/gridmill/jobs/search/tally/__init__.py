"""`tally`: how often each symbol falls in each cell, or each value of a function occurs, without the rows."""
