# The agent that weighs what a guess leads to.

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport BitScan, next_member, scan_of, size_of
from gridmill_kernels.minesweeper.board cimport Board, around, copy_board, settle, show, take_board
from gridmill_kernels.minesweeper.coin_flips cimport CoinFlip, chain_at, find_witnesses, pair_at, square_at
from gridmill_kernels.minesweeper.diagram cimport COUNTED
from gridmill_kernels.minesweeper.planes cimport window
from gridmill_kernels.minesweeper.weights cimport Wide, narrowed, ratio


cdef enum:
    MOST_CANDIDATES = 100
    ENDGAME_LAYOUTS = 2000
    ENDGAME_TICKS = 20_000_000
    OPEN_WITNESSES = 1  # heeding flips that need two more mines loses 0.2% of expert games, at half the speed

cdef double LEAST_SAFETY = 0.9  # of a candidate, as a share of the safest cell's
cdef double PROGRESS_BONUS = 0.052
cdef double FLIP_BONUS = 0.9
cdef double SECOND_SAFEST_SHARE = 0.2
cdef double ROUNDING = 1e-9


cdef struct Outlook:
    double safety  # of the next move
    bint has_progress


cdef class LookaheadAgent(ProbabilityAgent):
    cdef Board trial
    cdef Wide layouts  # of the view
    cdef double* trial_chances
    cdef double* flip_chances  # that a cell is a mine of a coin flip

    def __init__(self, Arena arena not None, **options):
        super().__init__(arena, **options)
        self.trial_chances = <double*>arena.require(self.view.shape.length * sizeof(double))
        self.flip_chances = <double*>arena.require(self.view.shape.length * sizeof(double))
        arena.require_fit(take_board(arena, &self.trial, self.view.shape))

    cdef int guess(self) except -1 nogil:
        cdef int cell
        self.layouts = self.counter.layouts
        if narrowed(self.layouts) <= ENDGAME_LAYOUTS and self.view.open_count <= ENDGAME_CELLS:
            cell = solve_endgame(self.counter, <int>narrowed(self.layouts), ENDGAME_TICKS)
            if cell != UNSOLVED:
                return cell
        cell = self.weigh_coin_flips()
        if cell == NO_GUESS:
            cell = self.best_candidate()
        return ProbabilityAgent.guess(self) if cell == NO_GUESS else cell

    cdef int weigh_coin_flips(self) except -1 nogil:
        """Sets `flip_chances`. Returns a cell that is a mine only as part of a coin flip, if there is one."""
        cdef const Board* view = &self.view
        cdef BitScan scan = scan_of(view.open, view.shape.words)
        cdef int cell = 0, found = NO_GUESS
        cdef CoinFlip flip
        while next_member(&scan, &cell):
            self.flip_chances[cell] = 0
        scan = scan_of(view.open, view.shape.words)
        while found == NO_GUESS and next_member(&scan, &cell):
            if pair_at(view, cell, 1, &flip):
                found = min(found, self.weigh_flip(&flip))
            if pair_at(view, cell, view.shape.stride, &flip):
                found = min(found, self.weigh_flip(&flip))
            if square_at(view, cell, &flip):
                found = min(found, self.weigh_flip(&flip))
            if chain_at(view, cell, &flip) and find_witnesses(view, &flip, 0):
                found = cell
        return found

    cdef int weigh_flip(self, CoinFlip* flip) except -1 nogil:
        cdef int index, cell
        if not find_witnesses(&self.view, flip, OPEN_WITNESSES):
            return NO_GUESS
        copy_board(&self.trial, &self.view)
        for index in range(2 * flip.pairs):
            settle(&self.trial, flip.cells[index], index & 1)
        for cell in flip.witnesses[:flip.witness_count]:
            settle(&self.trial, cell, True)
        cdef size_t mark = self.counter.arena.used
        cdef double chance = self.chance_of_trial()  # of tails; heads have the same
        self.counter.arena.release(mark)
        for cell in flip.cells[:2 * flip.pairs]:
            if chance >= self.chances[cell] * (1 - ROUNDING):
                return cell
            self.flip_chances[cell] += chance
        return NO_GUESS

    cdef double chance_of_trial(self) except -1 nogil:
        if self.counter.count(&self.trial) != COUNTED:
            return 0
        return ratio(self.counter.layouts, self.layouts)

    cdef int best_candidate(self) except -1 nogil:
        """The best score among the safer cells that can tell something. NO_GUESS if there is none."""
        cdef int candidates[MOST_CANDIDATES]
        cdef int cell, best = NO_GUESS
        cdef double score, best_score = 0, least_safety = 0
        for cell in candidates[:self.list_candidates(candidates)]:
            if 1 - self.chances[cell] < least_safety:
                break
            score = self.score_of(cell, best_score)
            if score > best_score * (1 + ROUNDING):
                best, best_score = cell, score
                least_safety = max(least_safety, LEAST_SAFETY * (1 - self.chances[cell]))
        return best

    cdef int list_candidates(self, int* candidates) noexcept nogil:
        """The safest first. Of the cells far from any clue, one for each number of open neighbours."""
        cdef const Board* view = &self.view
        cdef BitScan scan = scan_of(view.open, view.shape.words)
        cdef int place, neighbours, cell = 0, count = 0, far_kinds = 0
        while next_member(&scan, &cell):
            if not window(view.clues, cell, view.shape.stride, 2):
                neighbours = 1 << size_of(around(view, view.open, cell))
                if far_kinds & neighbours and self.flip_chances[cell] == 0:
                    continue
                far_kinds |= neighbours
            if is_plainly_dead(view, cell):
                continue
            place = count
            count = min(count + 1, MOST_CANDIDATES - 1)
            while place and self.comes_before(cell, candidates[place - 1]):
                candidates[place] = candidates[place - 1]
                place -= 1
            candidates[place] = cell
        return count

    cdef bint comes_before(self, int cell, int other) noexcept nogil:
        if self.chances[cell] != self.chances[other]:
            return self.chances[cell] < self.chances[other]
        cdef const Board* view = &self.view
        return size_of(around(view, view.open, cell)) < size_of(around(view, view.open, other))

    cdef double score_of(self, int cell, double to_beat) except -1 nogil:
        """The chance to survive this move and the next, with bonuses. 0 for a dead cell or a sure loser."""
        cdef double safety = 1 - self.chances[cell], unseen = safety, survival = 0, progress = 0, chance
        cdef double bonus = 1 + FLIP_BONUS * min(self.flip_chances[cell], self.chances[cell], safety) / safety
        cdef int number, fewest = size_of(around(&self.view, self.view.mines, cell))
        cdef size_t mark = self.counter.arena.used
        cdef Outlook outlook
        for number in range(fewest, fewest + size_of(around(&self.view, self.view.open, cell))):
            if bonus * (survival + unseen) * (1 + PROGRESS_BONUS * (progress + unseen)) < to_beat:
                return 0
            copy_board(&self.trial, &self.view)
            show(&self.trial, cell, number)
            chance = self.chance_of_trial()
            if chance:
                outlook = self.outlook_of_trial()
                survival += chance * outlook.safety
                progress += chance * outlook.has_progress
                unseen -= chance
            self.counter.arena.release(mark)
            if chance > safety - ROUNDING:
                return 0
            if unseen < ROUNDING:
                break
        return bonus * survival * (1 + PROGRESS_BONUS * progress)

    cdef Outlook outlook_of_trial(self) noexcept nogil:
        cdef Board* trial = &self.trial
        cdef double chance, least = 1, second = 1
        cdef int cell = 0
        self.counter.find_odds()
        self.counter.write_chances(self.trial_chances)
        self.counter.settle_certain()
        for cell in trial.safe[:trial.safe_count]:
            if not is_plainly_dead(trial, cell):
                return Outlook(1, True)
        if trial.open_count == 0:
            return Outlook(1, True)
        cdef BitScan scan = scan_of(trial.open, trial.shape.words)
        while next_member(&scan, &cell):
            chance = self.trial_chances[cell]
            if chance < second and not is_plainly_dead(trial, cell):
                least, second = min(least, chance), max(least, chance)
        least = min(least, 0.5)
        second = min(second, 0.5)
        return Outlook(1 - least - SECOND_SAFEST_SHARE * (second - least), False)
