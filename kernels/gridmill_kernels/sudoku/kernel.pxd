# The enums that Python shares with the solving techniques. Cython exports them only from this file.

# If two techniques have the same rating, the one listed first counts as easier.
cpdef enum Technique:
    NONE
    FULL_HOUSE
    HIDDEN_SINGLE
    DIRECT_POINTING
    DIRECT_CLAIMING
    DIRECT_HIDDEN_PAIR
    NAKED_SINGLE
    DIRECT_HIDDEN_TRIPLE
    POINTING  # this and the later ones eliminate candidates; TRIAL and the earlier ones place digits
    CLAIMING
    NAKED_PAIR
    NAKED_TRIPLE
    NAKED_QUAD
    HIDDEN_PAIR
    HIDDEN_TRIPLE
    HIDDEN_QUAD
    X_WING
    SWORDFISH
    JELLYFISH
    SKYSCRAPER
    TWO_STRING_KITE
    TURBOT_FISH
    GROUPED_TURBOT_FISH
    THREE_STRONG_LINKS
    FOUR_STRONG_LINKS
    XY_WING
    XYZ_WING
    WXYZ_WING
    VWXYZ_WING
    UVWXYZ_WING
    TUVWXYZ_WING
    UNIQUE_RECTANGLE
    UNIQUE_LOOP
    BUG
    X_CYCLE
    XY_CYCLE
    X_CHAIN
    ALTERNATING_CHAIN
    NISHIO
    CELL_FORCING_CHAIN
    HOUSE_FORCING_CHAIN
    DYNAMIC_FORCING_CHAIN
    TRIAL


# What an entry in a step log means. steps.pxd defines the entry.
cpdef enum Role:
    STEP  # starts a step: `value` is its rating in tenths, and `detail` is its technique
    PLACEMENT  # `value` is a cell, and `detail` a digit from 1
    ELIMINATION  # the same fields as PLACEMENT
    CELL  # `value` is a cell of the step's pattern
    SAME_ROUND  # the step was found in the same position as the one before it
    INFERENCE  # a chain's next strong link: `value` is its house or NO_HOUSE, and `detail` a digit from 1
    FORCED  # `value` is a cell that this inference leaves for its digit
