// The ends of the running tasks, as a tournament tree: each leaf is a place for one end, and each
// node above has the sooner of its two children. A change follows one path that is known
// beforehand, so it takes about half as long as in a heap. Unlike EndTimes, it limits the number
// and the size of the ends. Empty when zeroed.
#ifndef STEPPOOL_API_TRACE_CHECKS_END_TREE_H
#define STEPPOOL_API_TRACE_CHECKS_END_TREE_H

#include <stdint.h>

#include "core/base/allocator.h"

// A node has an end, and in its lowest bits the number of that end's leaf.
enum { END_TREE_LEAF_BITS = 14, END_TREE_MAX_COUNT = 1 << END_TREE_LEAF_BITS };

// About 35 years. Ends are from 0 to less than this.
#define END_TREE_NEVER ((int64_t)(UINT64_MAX >> END_TREE_LEAF_BITS))

typedef struct {
    size_t count;
    size_t leaf_count;   // a power of two
    uint64_t *nodes;     // the root is at 1, and the children of n are at 2n and 2n + 1
    size_t *free_leaves; // from `count` on
} EndTree;

// Makes room for one more end, below END_TREE_MAX_COUNT. Returns false, with nothing changed, when
// memory runs out.
bool end_tree_reserve(EndTree *tree, Allocator *allocator);
void end_tree_destroy(EndTree *tree, Allocator *allocator);

static inline void end_tree_set_leaf(EndTree *tree, size_t leaf, uint64_t node) {
    uint64_t *nodes = tree->nodes;
    for (size_t i = tree->leaf_count + leaf; i > 1; i /= 2) {
        nodes[i] = node;
        node = nodes[i ^ 1] < node ? nodes[i ^ 1] : node;
    }
    nodes[1] = node;
}

// END_TREE_NEVER if there is none. Room must have been reserved at least once.
static inline int64_t end_tree_first(const EndTree *tree) {
    return (int64_t)(tree->nodes[1] >> END_TREE_LEAF_BITS);
}

static inline void end_tree_push(EndTree *tree, int64_t micros) {
    size_t leaf = tree->free_leaves[tree->count++];
    end_tree_set_leaf(tree, leaf, (uint64_t)micros << END_TREE_LEAF_BITS | leaf);
}

static inline int64_t end_tree_pop(EndTree *tree) {
    int64_t first = end_tree_first(tree);
    size_t leaf = tree->nodes[1] % END_TREE_MAX_COUNT;
    tree->free_leaves[--tree->count] = leaf;
    end_tree_set_leaf(tree, leaf, UINT64_MAX);
    return first;
}

#endif
