#pragma once

#include <span>
#include <vector>

#include <meander/core/types.hpp>

namespace meander {

/// A vector over the nodes that knows which entries were touched, so that reusing it costs only as much as those.
class SparseRow {
public:
    explicit SparseRow(Index size) : entries_(size) {}

    void add(Node node, double value) {
        Entry& entry = entries_[node];
        if (!entry.touched) nodes_.push_back(node);
        entry = {.value = entry.value + value, .touched = true};
    }

    void clear() {
        for (const Node node : nodes_) entries_[node] = {};
        nodes_.clear();
    }

    [[nodiscard]] double operator[](Node node) const { return entries_[node].value; }
    [[nodiscard]] bool contains(Node node) const { return entries_[node].touched; }
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

private:
    struct Entry {
        double value = 0;
        bool touched = false;
    };
    std::vector<Entry> entries_;
    std::vector<Node> nodes_;
};

/// A similarity that is zero for most pairs. `add_row(source, row)` adds the others, which alone are then ranked.
template <class S>
concept HasSparseRows = requires(const S& similarity, Node source, SparseRow& row) { similarity.add_row(source, row); };

}  // namespace meander
