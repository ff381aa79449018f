"""What a family is made of: the contract, the text form, checks and pictures."""
