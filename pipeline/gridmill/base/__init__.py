"""What every other package uses: errors, options, quantities, seeds and Arrow columns."""
