#include "api/trace/checks/end_tree.h"

#include <assert.h>

void end_tree_destroy(EndTree *tree, Allocator *allocator) {
    ITEMS_FREE(allocator, tree->nodes, 2 * tree->leaf_count);
    ITEMS_FREE(allocator, tree->free_leaves, tree->leaf_count);
}

bool end_tree_reserve(EndTree *tree, Allocator *allocator) {
    assert(tree->count < END_TREE_MAX_COUNT);
    if (tree->count < tree->leaf_count) {
        return true;
    }
    EndTree grown = {.leaf_count = tree->leaf_count > 0 ? 2 * tree->leaf_count : 1};
    grown.nodes = allocator_alloc(allocator, 2 * grown.leaf_count * sizeof *grown.nodes);
    grown.free_leaves = allocator_alloc(allocator, grown.leaf_count * sizeof *grown.free_leaves);
    if (!grown.nodes || !grown.free_leaves) {
        end_tree_destroy(&grown, allocator);
        return false;
    }
    for (size_t i = 0; i < grown.leaf_count; i++) {
        grown.nodes[i] = grown.nodes[grown.leaf_count + i] = UINT64_MAX;
        grown.free_leaves[i] = i;
    }
    while (tree->count > 0) {
        end_tree_push(&grown, end_tree_pop(tree));
    }
    end_tree_destroy(tree, allocator);
    *tree = grown;
    return true;
}
