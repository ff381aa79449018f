# The enumerations that Python shares with the techniques. Cython exports them only from this file.

# Of two techniques with one rating, the earlier counts as the easier.
cpdef enum Technique:
    NONE
    FULL_HOUSE
    HIDDEN_SINGLE
    DIRECT_POINTING
    DIRECT_CLAIMING
    DIRECT_HIDDEN_PAIR
    NAKED_SINGLE
    DIRECT_HIDDEN_TRIPLE
    POINTING  # from here on they strike out candidates, but for TRIAL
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


cpdef enum Role:
    STEP  # starts one: `value` is its rating in tenths, and `detail` its technique
    PLACEMENT  # `value` is a cell, and `detail` a digit from 1
    ELIMINATION
    CELL  # of the pattern
