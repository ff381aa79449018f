# Turns any constraint that can be checked by reading its cells in order into clauses.
#
# What has been read so far is summed up in one number, such as a partial sum. The numbers that lead on to
# success are the nodes of a *diagram*, with a layer for each position, and an edge for each value:
#
#     layer 0      (0)           two cells of 1 to 3 that add up to 5
#               2 /   \ 3
#     layer 1   (2)   (3)        Each node gets a literal, which is true if the cells' values pass through it.
#               3 \   / 2
#     layer 2      (5)

from libc.stdint cimport INT64_MIN, int64_t, uint32_t
from libc.string cimport memmove

from gridmill_kernels.core.arena cimport Arena
from gridmill_kernels.core.bits cimport bit, pop_lowest
from gridmill_kernels.core.formula cimport (
    ALWAYS, NEVER, Formula, Literal, add_clause, end_clause, end_group, has_value, new_literal, push,
)
from gridmill_kernels.rules.domains cimport MAX_VALUES
from gridmill_kernels.rules.model cimport SUMS, Constraint, Kind
from gridmill_kernels.rules.propagators.arithmetic cimport weight_at
from gridmill_kernels.rules.propagators.counts cimport Count
from gridmill_kernels.rules.propagators.tables cimport AutomatonState

cdef int64_t DEAD_END = INT64_MIN


cdef enum:
    MOST_NODES = 1 << 16
    MOST_IN_LAYER = 1 << 10
    NO_NODE = -1


cdef struct Node:
    int64_t summary
    Literal literal
    int targets[MAX_VALUES]  # by value: a place in the next layer, or NO_NODE


cdef struct Layer:
    Node* nodes  # in the order of their summaries
    int count


cdef int64_t summary_after(
    const Constraint* constraint, int position, int64_t summary, int value
) noexcept nogil:
    """Reading starts with a summary of 0. A kind that `encode_model` has no other way for must be here."""
    cdef Kind kind = constraint.kind
    cdef int64_t low = summary & 255, high = summary >> 8
    if kind == Kind.SUM:
        return summary + weight_at(constraint, position) * value
    if kind == Kind.PRODUCT:  # the product so far, less one
        if constraint.number // (summary + 1) % (value + 1):
            return DEAD_END
        return (summary + 1) * (value + 1) - 1
    if kind == Kind.VISIBLE:  # the towers seen, and the height of the last
        return (high + 1) << 8 | value + 1 if value >= low else summary
    if kind == Kind.SANDWICH:  # the ends met, and the sum between them
        if high > 2 or low > min(constraint.number, <int64_t>SUMS):
            return DEAD_END
        return summary + (1 << 8 if value in (0, constraint.count - 1) else (value + 1) * (high == 1))
    if kind == Kind.AUTOMATON:
        return (<const AutomatonState*>constraint.table)[summary].next[value] or DEAD_END
    if kind == Kind.BALANCED:  # the ones, and the last two values
        if position >= 2 and low == 3 * value:
            return DEAD_END
        return (high + value) << 8 | (low << 1 | value) & 3
    cdef const Count* count = <const Count*>constraint.table  # a COUNT: the ones, as far as they matter
    if count.most >= constraint.count:
        return min(summary + value, max(count.least, 0))
    return summary + value if summary + value <= count.most else DEAD_END


cdef bint is_success(const Constraint* constraint, int64_t summary) noexcept nogil:
    cdef Kind kind = constraint.kind
    if kind == Kind.PRODUCT:
        return summary + 1 == constraint.number
    if kind == Kind.VISIBLE:
        return summary >> 8 == constraint.number
    if kind == Kind.SANDWICH:
        return summary >> 8 == 2 and summary & 255 == constraint.number
    if kind == Kind.AUTOMATON:
        return (<const AutomatonState*>constraint.table)[summary].result == constraint.number
    if kind == Kind.BALANCED:
        return 2 * (summary >> 8) == constraint.count
    if kind == Kind.COUNT:
        return summary >= (<const Count*>constraint.table).least
    return summary == constraint.number


cdef int place_in(const Layer* layer, int64_t summary) noexcept nogil:
    """Where its node is, or would be."""
    cdef int low = 0, high = layer.count, middle
    while low < high:
        middle = (low + high) // 2
        if layer.nodes[middle].summary < summary:
            low = middle + 1
        else:
            high = middle
    return low


cdef int find_node(const Layer* layer, int64_t summary) noexcept nogil:
    cdef int place = place_in(layer, summary)
    return place if place < layer.count and layer.nodes[place].summary == summary else NO_NODE


cdef int encode_diagram(Formula* formula, const Constraint* constraint, Arena arena) except -1 nogil:
    cdef Layer* layers = <Layer*>arena.require((constraint.count + 1) * sizeof(Layer))
    cdef Node* nodes = <Node*>arena.require((MOST_NODES + MOST_IN_LAYER) * sizeof(Node))
    cdef int position
    layers[0], nodes.summary = Layer(nodes, 1), 0
    for position in range(constraint.count):
        layers[position + 1] = Layer(layers[position].nodes + layers[position].count, 0)
        formula.is_too_large |= layers[position + 1].nodes > nodes + MOST_NODES
        if formula.is_too_large or not reach_layer(formula, constraint, position, &layers[position]):
            formula.is_too_large = True
            return 0
    keep_successes(constraint, &layers[constraint.count])
    for position in reversed(range(constraint.count)):
        keep_live_nodes(formula, constraint, position, &layers[position])
    add_clause(formula, ALWAYS if layers[0].count else NEVER, NEVER, NEVER)
    for position in range(constraint.count + 1):
        name_nodes(formula, &layers[position])
    for position in range(constraint.count):
        link_forwards(formula, constraint.cells[position], &layers[position])
        link_backwards(formula, constraint.cells[position], &layers[position])
    return 0


cdef bint reach_layer(
    const Formula* formula, const Constraint* constraint, int position, Layer* layer
) noexcept nogil:
    """Fills the next layer with the summaries that this one leads to. False if there are too many."""
    cdef Layer* following = layer + 1
    cdef Node* node
    cdef uint32_t values
    cdef int64_t summary
    cdef int index, place
    for index in range(layer.count):
        values = formula.domains[constraint.cells[position]]
        while values:
            summary = summary_after(constraint, position, layer.nodes[index].summary, pop_lowest(&values))
            if summary == DEAD_END or find_node(following, summary) != NO_NODE:
                continue
            if following.count == MOST_IN_LAYER:
                return False
            place = place_in(following, summary)
            node = &following.nodes[place]
            memmove(node + 1, node, (following.count - place) * sizeof(Node))
            node.summary = summary
            following.count += 1
    return True


cdef void keep_successes(const Constraint* constraint, Layer* layer) noexcept nogil:
    cdef int index, kept = 0
    for index in range(layer.count):
        layer.nodes[kept] = layer.nodes[index]
        kept += is_success(constraint, layer.nodes[index].summary)
    layer.count = kept


cdef void keep_live_nodes(
    const Formula* formula, const Constraint* constraint, int position, Layer* layer
) noexcept nogil:
    """Finds the edges to the next layer, and drops the nodes that have none."""
    cdef uint32_t domain = formula.domains[constraint.cells[position]]
    cdef Node* node
    cdef int64_t summary
    cdef int index, value, kept = 0
    cdef bint is_live
    for index in range(layer.count):
        node, is_live = &layer.nodes[kept], False
        node.summary = layer.nodes[index].summary
        for value in range(MAX_VALUES):
            node.targets[value] = NO_NODE
            if domain & bit(value):
                summary = summary_after(constraint, position, node.summary, value)
                node.targets[value] = find_node(layer + 1, summary)
            is_live |= node.targets[value] != NO_NODE
        kept += is_live
    layer.count = kept


cdef void name_nodes(Formula* formula, Layer* layer) noexcept nogil:
    cdef int index
    for index in range(layer.count):
        layer.nodes[index].literal = ALWAYS if layer.count == 1 else new_literal(formula)
        push(formula, layer.nodes[index].literal)
    end_group(formula)


cdef inline Literal target_of(const Layer* layer, int index, int value) noexcept nogil:
    cdef int target = layer.nodes[index].targets[value]
    return NEVER if target == NO_NODE else (layer + 1).nodes[target].literal


cdef void link_forwards(Formula* formula, int cell, const Layer* layer) noexcept nogil:
    """A node and a value lead to their target. Each node and each value needs some edge."""
    cdef int index, value
    for index in range(layer.count):
        for value in range(MAX_VALUES):
            add_clause(
                formula, layer.nodes[index].literal ^ 1, has_value(formula, cell, value) ^ 1,
                target_of(layer, index, value),
            )
        push(formula, layer.nodes[index].literal ^ 1)
        for value in range(MAX_VALUES):
            push(formula, target_of(layer, index, value))
        end_clause(formula)
    for value in range(MAX_VALUES):
        push(formula, has_value(formula, cell, value) ^ 1)
        for index in range(layer.count):
            if layer.nodes[index].targets[value] != NO_NODE:
                push(formula, layer.nodes[index].literal)
        end_clause(formula)
        push(formula, has_value(formula, cell, value) ^ 1)
        for index in range(layer.count):
            push(formula, target_of(layer, index, value))
        end_clause(formula)


cdef void link_backwards(Formula* formula, int cell, const Layer* layer) noexcept nogil:
    """Each node of the next layer needs the source of one of its edges, and the value of one."""
    cdef const Layer* following = layer + 1
    cdef int target, index, value
    cdef uint32_t values
    for target in range(following.count):
        values = 0
        push(formula, following.nodes[target].literal ^ 1)
        for index in range(layer.count):
            for value in range(MAX_VALUES):
                if layer.nodes[index].targets[value] == target:
                    push(formula, layer.nodes[index].literal)
                    values |= bit(value)
        end_clause(formula)
        push(formula, following.nodes[target].literal ^ 1)
        while values:
            push(formula, has_value(formula, cell, pop_lowest(&values)))
        end_clause(formula)
