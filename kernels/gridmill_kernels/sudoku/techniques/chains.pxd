# Alternating chains. If a candidate is false, its partner is true; then every candidate that conflicts with
# the partner is false; and so on. So the first candidate or the last is true, and any that conflicts with
# both is eliminated. If the two ends conflict with each other, the chain is a cycle, which the rating scale
# puts a little lower.

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from gridmill_kernels.core.bits cimport BitScan, add_member, bit, next_member, pop_lowest, scan_of
from gridmill_kernels.sudoku.kernel cimport ALTERNATING_CHAIN, XY_CYCLE, X_CHAIN, X_CYCLE
from gridmill_kernels.sudoku.techniques.implications cimport (
    CONSTRAINT_KINDS, IN_CELL, MAX_NODES, NODE_WORDS, Graph, Node, build_graph, has_node, length_penalty,
)
from gridmill_kernels.sudoku.techniques.workspace cimport (
    Workspace, log_cell, log_forced_node, propose, submit, too_hard,
)


cdef enum:
    CHAIN_TICKS_PER_NODE = 100


# A breadth-first search for the nodes that are true if `start` is false.
cdef struct Chains:
    int technique  # X_CHAIN uses one digit, XY_CYCLE only partners within cells, ALTERNATING_CHAIN any
    int rating
    int start
    int count
    int16_t queue[MAX_NODES]
    int16_t previous[MAX_NODES]  # the true node before each, or -1
    uint64_t reached[NODE_WORDS]


cdef inline void find_chains(Workspace* work, int technique, int rating) noexcept nogil:
    cdef Graph* graph = &work.graph
    cdef Chains chains
    cdef int start
    if not build_graph(graph, &work.marks):
        return
    work.ticks += CHAIN_TICKS_PER_NODE * graph.count
    chains.technique, chains.rating = technique, rating
    list_implied(graph, technique)
    for start in range(graph.count):
        # A chain is reversible and one of its ends is true, so it is enough to start from true nodes.
        if work.solution[graph.nodes[start].cell] == graph.nodes[start].digit:
            chains.start = start
            follow_chains(work, &chains)


cdef inline int partner_for(const Node* node, int kind, int technique) noexcept nogil:
    if technique != ALTERNATING_CHAIN and (kind == IN_CELL) != (technique == XY_CYCLE):
        return -1
    return node.partners[kind]


cdef inline void list_implied(Graph* graph, int technique) noexcept nogil:
    """For each node, lists the nodes that it makes true through one conflict and then one partner."""
    cdef int index, kind, partner, other = 0
    cdef BitScan scan
    memset(graph.implied, 0, graph.count * sizeof(graph.implied[0]))
    for index in range(graph.count):
        for kind in range(CONSTRAINT_KINDS):
            partner = partner_for(&graph.nodes[index], kind, technique)
            if partner < 0:
                continue
            scan = scan_of(graph.conflicts[index], graph.words)
            while next_member(&scan, &other):
                if technique == ALTERNATING_CHAIN or graph.nodes[other].digit == graph.nodes[index].digit:
                    add_member(graph.implied[other], partner)


cdef inline void follow_chains(Workspace* work, Chains* chains) noexcept nogil:
    cdef const Graph* graph = &work.graph
    cdef int kind, node, word, index, layer_end, layer_start = 0, links = 1
    cdef uint64_t unreached
    memset(chains.reached, 0, sizeof(chains.reached))
    add_member(chains.reached, chains.start)
    chains.count = 0
    for kind in range(CONSTRAINT_KINDS):
        node = partner_for(&graph.nodes[chains.start], kind, chains.technique)
        if node >= 0 and not has_node(chains.reached, node):
            enqueue(chains, node, -1)
    while layer_start < chains.count and not too_hard(work, chains.rating + length_penalty(2 * links)):
        layer_end = chains.count
        links += 1
        for index in range(layer_start, layer_end):
            node = chains.queue[index]
            for word in range(graph.words):
                unreached = graph.implied[node][word] & ~chains.reached[word]
                while unreached:
                    enqueue(chains, 64 * word + pop_lowest(&unreached), node)
        for index in range(layer_end, chains.count):
            close_chain(work, chains, chains.queue[index], links)
        layer_start = layer_end


cdef inline void enqueue(Chains* chains, int node, int previous) noexcept nogil:
    add_member(chains.reached, node)
    chains.previous[node] = previous
    chains.queue[chains.count] = node
    chains.count += 1


cdef inline void close_chain(Workspace* work, const Chains* chains, int end, int links) noexcept nogil:
    """Submits the eliminations of the chain from `chains.start` to `end`, if it has any."""
    cdef const Graph* graph = &work.graph
    cdef const Node* target
    cdef int word, technique = chains.technique, rating = chains.rating
    cdef uint64_t targets
    for word in range(graph.words):
        targets = graph.conflicts[chains.start][word] & graph.conflicts[end][word]
        while targets:
            target = &graph.nodes[64 * word + pop_lowest(&targets)]
            propose(work, target.cell, bit(target.digit))
    if work.proposal_count == 0:
        return
    cdef bint one_digit = graph.nodes[end].digit == graph.nodes[chains.start].digit
    if one_digit and has_node(graph.conflicts[end], chains.start):
        technique = X_CYCLE if technique == X_CHAIN else technique
        rating += length_penalty(2 * links - 2)
    elif technique == XY_CYCLE:
        work.proposal_count = 0  # Sudoku Explainer rates an open XY-chain as an alternating chain
    else:
        rating += length_penalty(2 * links) + (technique == X_CHAIN)
    if submit(work, technique, rating):
        log_chain(work, chains, end)


cdef inline void log_chain(Workspace* work, const Chains* chains, int node) noexcept nogil:
    """Logs the chain backwards: if its last node is false, then `chains.start` is true."""
    cdef const Graph* graph = &work.graph
    cdef int kind, partner, previous
    while node >= 0:
        log_cell(work, graph.nodes[node].cell)
        previous = chains.previous[node]
        for kind in range(CONSTRAINT_KINDS):
            partner = partner_for(&graph.nodes[node], kind, chains.technique)
            if partner < 0:
                continue
            if partner == chains.start if previous < 0 else has_node(graph.conflicts[previous], partner):
                log_cell(work, graph.nodes[partner].cell)
                log_forced_node(work, &graph.nodes[partner], kind)
                break
        node = previous
