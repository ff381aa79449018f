# Forcing chains: suppose that a candidate is true, and follow what it forces until something breaks.
#
# A cell or house forcing chain is several plain chains, which between them rule out a whole demand. (Read
# backwards, each member of that demand rules out the candidate.) A dynamic one remembers what it has ruled
# out, so any demand with one member left forces it. Nishio is the dynamic kind on a single digit.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from gridmill_kernels.core.bits cimport BitScan, add_member, bit, next_member, pop_lowest, scan_of
from gridmill_kernels.sudoku.kernel cimport CELL_FORCING_CHAIN, HOUSE_FORCING_CHAIN, NISHIO
from gridmill_kernels.sudoku.techniques.implications cimport (
    DEMAND_KINDS, IN_CELL, MAX_DEMANDS, MAX_NODES, NODE_WORDS, Graph, Node, build_graph, has_node,
    length_surcharge, sort_graph,
)
from gridmill_kernels.sudoku.techniques.pad cimport CEILING, Pad, cite, note, submit, too_hard


cdef enum:
    TICKS_PER_DENIAL = 12


cdef struct Supposition:
    int start
    uint64_t held[NODE_WORDS]  # the true nodes
    uint64_t denied[NODE_WORDS]  # the false ones
    uint64_t pending[NODE_WORDS]  # true, and not yet followed
    int16_t denier[MAX_NODES]  # of a false node: the true one that it conflicts with
    int16_t reason[MAX_NODES]  # of a true node: the demand that had nothing else left
    uint8_t left[MAX_DEMANDS]  # members that are not false
    uint16_t sums[MAX_DEMANDS]  # dynamic: of those members' numbers; else of the others' chain lengths


cdef inline void find_forcing_chains(Pad* pad, int technique, int rating) noexcept nogil:
    cdef Graph* graph = &pad.graph
    cdef Supposition trial
    cdef int start
    if not build_graph(graph, &pad.marks):
        return
    if technique != CELL_FORCING_CHAIN:
        sort_graph(graph, &pad.marks)  # the length of a dynamic chain hangs on the order of the search
    for start in range(graph.count):
        if pad.solution[graph.nodes[start].cell] == graph.nodes[start].digit:
            continue
        suppose(graph, &trial, start)
        if technique == CELL_FORCING_CHAIN:
            follow_plainly(pad, &trial, rating)
        else:
            follow_dynamically(pad, &trial, technique, rating)


cdef inline void suppose(const Graph* graph, Supposition* trial, int start) noexcept nogil:
    memset(trial.held, 0, sizeof(trial.held))
    memset(trial.denied, 0, sizeof(trial.denied))
    memset(trial.pending, 0, sizeof(trial.pending))
    memcpy(trial.left, graph.sizes, graph.demand_count)
    trial.start = start
    force(trial, start, -1)


cdef inline void force(Supposition* trial, int node, int demand) noexcept nogil:
    if not has_node(trial.held, node):
        add_member(trial.held, node)
        add_member(trial.pending, node)
        trial.reason[node] = demand


cdef inline bint take_pending(const Graph* graph, Supposition* trial, uint64_t* layer) noexcept nogil:
    cdef uint64_t any_node = 0
    cdef int word
    for word in range(graph.words):
        layer[word], trial.pending[word] = trial.pending[word], 0
        any_node |= layer[word]
    return any_node != 0


cdef inline void follow_plainly(Pad* pad, Supposition* trial, int rating) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef uint64_t layer[NODE_WORDS]
    cdef uint64_t denied
    cdef BitScan scan
    cdef int word, victim, node = 0, claims = 2  # in a chain that ends in this layer
    memset(trial.sums, 0, graph.demand_count * sizeof(uint16_t))
    # Two further chains have two claims or more each, of which the length leaves out two.
    while take_pending(graph, trial, layer) and not too_hard(pad, rating + length_surcharge(claims + 2)):
        scan = scan_of(layer, graph.words)
        while next_member(&scan, &node):
            for word in range(graph.words):
                denied = graph.conflicts[node][word] & ~trial.denied[word]
                trial.denied[word] |= denied
                while denied:
                    victim = 64 * word + pop_lowest(&denied)
                    trial.denier[victim] = node
                    deny_plainly(pad, trial, victim, claims, rating)
        claims += 2


cdef inline void deny_plainly(
    Pad* pad, Supposition* trial, int victim, int claims, int rating
) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef const Node* node = &graph.nodes[victim]
    cdef int kind, demand, member
    pad.ticks += TICKS_PER_DENIAL
    for kind in range(DEMAND_KINDS):
        demand = node.demands[kind]
        trial.left[demand] -= 1
        trial.sums[demand] += claims
        if node.partners[kind] >= 0:
            force(trial, node.partners[kind], demand)
        elif trial.left[demand] == 0:
            note_start(pad, trial)
            if submit(
                pad,
                CELL_FORCING_CHAIN if kind == IN_CELL else HOUSE_FORCING_CHAIN,
                rating + length_surcharge(trial.sums[demand] - 2),
            ):
                for member in range(graph.sizes[demand]):
                    cite(pad, graph.nodes[graph.members[demand][member]].cell)
                for member in range(graph.sizes[demand]):
                    cite_causes(pad, trial, trial.denier[graph.members[demand][member]])


cdef inline void follow_dynamically(Pad* pad, Supposition* trial, int technique, int rating) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef int clash = find_clash(pad, trial, technique == NISHIO)
    cdef uint64_t seen[2][NODE_WORDS]
    if clash < 0:
        return
    memset(seen, 0, sizeof(seen))
    cdef int claims = count_claims(graph, trial, clash, seen[0], seen[1])
    memset(seen, 0, sizeof(seen))
    claims += 1 + count_claims(graph, trial, trial.denier[clash], seen[0], seen[1])
    note_start(pad, trial)
    if submit(pad, technique, min(rating + length_surcharge(claims - 2), CEILING - 1)):
        cite_causes(pad, trial, clash)
        cite_causes(pad, trial, trial.denier[clash])


cdef inline int find_clash(Pad* pad, Supposition* trial, bint one_digit) noexcept nogil:
    """A node that turns out both true and false, or -1."""
    cdef const Graph* graph = &pad.graph
    cdef uint64_t layer[NODE_WORDS]
    cdef uint64_t denied
    cdef BitScan scan
    cdef int word, victim, kind, demand, node = 0
    memcpy(trial.sums, graph.sums, graph.demand_count * sizeof(uint16_t))
    while take_pending(graph, trial, layer):
        scan = scan_of(layer, graph.words)
        while next_member(&scan, &node):
            for word in range(graph.words):
                denied = graph.conflicts[node][word] & ~trial.denied[word]
                trial.denied[word] |= denied
                while denied:
                    victim = 64 * word + pop_lowest(&denied)
                    if one_digit and graph.nodes[victim].digit != graph.nodes[node].digit:
                        continue
                    pad.ticks += TICKS_PER_DENIAL
                    trial.denier[victim] = node
                    if has_node(trial.held, victim):
                        return victim
                    for kind in range(DEMAND_KINDS - one_digit):
                        demand = graph.nodes[victim].demands[kind]
                        trial.left[demand] -= 1
                        trial.sums[demand] -= victim
                        if trial.left[demand] == 1:
                            force(trial, trial.sums[demand], demand)
    return -1


cdef inline int count_claims(
    const Graph* graph, const Supposition* trial, int node, uint64_t* seen_true, uint64_t* seen_false
) noexcept nogil:
    """The claims that a true node rests on, itself included, but for those seen before."""
    cdef int member, rival, demand = trial.reason[node], claims = 1
    if has_node(seen_true, node):
        return 0
    add_member(seen_true, node)
    for member in range(graph.sizes[demand] if demand >= 0 else 0):
        rival = graph.members[demand][member]
        if rival != node and not has_node(seen_false, rival):
            add_member(seen_false, rival)
            claims += 1 + count_claims(graph, trial, trial.denier[rival], seen_true, seen_false)
    return claims


cdef inline void note_start(Pad* pad, const Supposition* trial) noexcept nogil:
    note(pad, pad.graph.nodes[trial.start].cell, bit(pad.graph.nodes[trial.start].digit))


cdef inline void cite_causes(Pad* pad, const Supposition* trial, int node) noexcept nogil:
    """The cells of all the claims that a true node rests on."""
    cdef uint64_t seen[NODE_WORDS]
    cdef uint64_t seen_false[NODE_WORDS]
    cdef int word
    memset(seen, 0, sizeof(seen))
    memset(seen_false, 0, sizeof(seen_false))
    count_claims(&pad.graph, trial, node, seen, seen_false)
    for word in range(pad.graph.words):
        seen[word] |= seen_false[word]
        while seen[word]:
            cite(pad, pad.graph.nodes[64 * word + pop_lowest(&seen[word])].cell)
