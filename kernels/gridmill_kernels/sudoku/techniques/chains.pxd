# Alternating chains. If a candidate is false, its partner is true; then all that conflict with that are
# false; and so on. So the first is true or the last is, and whatever conflicts with both can go. If the two
# ends conflict with each other, the chain is a cycle, which the scale rates a little lower.

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, add_member, bit, next_member, pop_lowest, scan_of
from gridmill_kernels.sudoku.kernel cimport ALTERNATING_CHAIN, XY_CYCLE, X_CHAIN, X_CYCLE
from gridmill_kernels.sudoku.techniques.implications cimport (
    DEMAND_KINDS, IN_CELL, MAX_NODES, NODE_WORDS, Graph, Node, build_graph, has_node, length_surcharge,
)
from gridmill_kernels.sudoku.techniques.pad cimport Pad, cite, note, submit, too_hard


cdef enum:
    CHAIN_TICKS_PER_NODE = 100


# A breadth-first search for what is true if `start` is false.
cdef struct Chains:
    int technique  # X_CHAIN keeps to one digit, XY_CYCLE to partners within cells, ALTERNATING_CHAIN to none
    int rating
    int start
    int count
    int16_t queue[MAX_NODES]
    int16_t previous[MAX_NODES]  # the true node before each, or -1
    uint64_t reached[NODE_WORDS]


cdef inline void find_chains(Pad* pad, int technique, int rating) noexcept nogil:
    cdef Graph* graph = &pad.graph
    cdef Chains chains
    cdef int start
    if not build_graph(graph, &pad.marks):
        return
    pad.ticks += CHAIN_TICKS_PER_NODE * graph.count
    chains.technique, chains.rating = technique, rating
    link_onward(graph, technique)
    for start in range(graph.count):
        # One of a chain's two ends is true, and the chain reads the same backwards.
        if pad.solution[graph.nodes[start].cell] == graph.nodes[start].digit:
            chains.start = start
            follow_chains(pad, &chains)


cdef inline int partner_for(const Node* node, int kind, int technique) noexcept nogil:
    if technique != ALTERNATING_CHAIN and (kind == IN_CELL) != (technique == XY_CYCLE):
        return -1
    return node.partners[kind]


cdef inline void link_onward(Graph* graph, int technique) noexcept nogil:
    """For each node, those that are true in two moves if it is."""
    cdef int index, kind, partner, rival = 0
    cdef BitScan scan
    memset(graph.onward, 0, graph.count * sizeof(graph.onward[0]))
    for index in range(graph.count):
        for kind in range(DEMAND_KINDS):
            partner = partner_for(&graph.nodes[index], kind, technique)
            if partner < 0:
                continue
            scan = scan_of(graph.conflicts[index], graph.words)
            while next_member(&scan, &rival):
                if technique == ALTERNATING_CHAIN or graph.nodes[rival].digit == graph.nodes[index].digit:
                    add_member(graph.onward[rival], partner)


cdef inline void follow_chains(Pad* pad, Chains* chains) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef int kind, node, word, index, layer_end, layer_start = 0, links = 1
    cdef uint64_t fresh
    memset(chains.reached, 0, sizeof(chains.reached))
    add_member(chains.reached, chains.start)
    chains.count = 0
    for kind in range(DEMAND_KINDS):
        node = partner_for(&graph.nodes[chains.start], kind, chains.technique)
        if node >= 0 and not has_node(chains.reached, node):
            reach(chains, node, -1)
    while layer_start < chains.count and not too_hard(pad, chains.rating + length_surcharge(2 * links)):
        layer_end = chains.count
        links += 1
        for index in range(layer_start, layer_end):
            node = chains.queue[index]
            for word in range(graph.words):
                fresh = graph.onward[node][word] & ~chains.reached[word]
                while fresh:
                    reach(chains, 64 * word + pop_lowest(&fresh), node)
        for index in range(layer_end, chains.count):
            close_chain(pad, chains, chains.queue[index], links)
        layer_start = layer_end


cdef inline void reach(Chains* chains, int node, int previous) noexcept nogil:
    add_member(chains.reached, node)
    chains.previous[node] = previous
    chains.queue[chains.count] = node
    chains.count += 1


cdef inline void close_chain(Pad* pad, const Chains* chains, int end, int links) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef const Node* victim
    cdef int word, technique = chains.technique, rating = chains.rating
    cdef uint64_t victims
    for word in range(graph.words):
        victims = graph.conflicts[chains.start][word] & graph.conflicts[end][word]
        while victims:
            victim = &graph.nodes[64 * word + pop_lowest(&victims)]
            note(pad, victim.cell, bit(victim.digit))
    if pad.drafted == 0:
        return
    cdef bint one_digit = graph.nodes[end].digit == graph.nodes[chains.start].digit
    if one_digit and has_node(graph.conflicts[end], chains.start):
        technique = X_CYCLE if technique == X_CHAIN else technique
        rating += length_surcharge(2 * links - 2)
    elif technique == XY_CYCLE:
        pad.drafted = 0  # the scale knows no open chain of this kind, and takes it as an alternating one
    else:
        rating += length_surcharge(2 * links) + (technique == X_CHAIN)
    if submit(pad, technique, rating):
        cite_chain(pad, chains, end)


cdef inline void cite_chain(Pad* pad, const Chains* chains, int node) noexcept nogil:
    cdef const Graph* graph = &pad.graph
    cdef int kind, partner, previous
    while node >= 0:
        cite(pad, graph.nodes[node].cell)
        previous = chains.previous[node]
        for kind in range(DEMAND_KINDS):
            partner = partner_for(&graph.nodes[node], kind, chains.technique)
            if previous >= 0 and partner >= 0 and has_node(graph.conflicts[previous], partner):
                cite(pad, graph.nodes[partner].cell)
                break
        node = previous
    cite(pad, graph.nodes[chains.start].cell)
