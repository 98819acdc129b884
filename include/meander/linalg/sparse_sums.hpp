#pragma once

#include <concepts>
#include <span>
#include <vector>

#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

/// A vector over the nodes that knows which entries were touched, so that reusing it costs only as much as those.
template <std::semiregular Value>
class SparseSums {
public:
    explicit SparseSums(Index size) : slots_(size, -1) {}

    void add(Node node, const Value& value) {
        if (contains(node)) {
            values_[slots_[node]] += value;
            return;
        }
        slots_[node] = static_cast<Node>(nodes_.size());
        nodes_.push_back(node);
        values_.push_back(value);
    }

    void clear() {
        for (const Node node : nodes_) slots_[node] = -1;
        nodes_.clear();
        values_.clear();
    }

    void change(std::invocable<Node, Value> auto&& to) {
        for (std::size_t k = 0; k < nodes_.size(); ++k) values_[k] = to(nodes_[k], values_[k]);
    }

    [[nodiscard]] bool contains(Node node) const { return slots_[node] >= 0; }
    [[nodiscard]] Value operator[](Node node) const { return contains(node) ? values_[slots_[node]] : Value{}; }
    void fetch(Node node) const { prefetch(&slots_[node]); }

    /// The touched entries, in the order in which they were first added to.
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
    [[nodiscard]] std::span<const Value> values() const { return values_; }

private:
    std::vector<Node> slots_;
    std::vector<Node> nodes_;
    std::vector<Value> values_;
};

using SparseRow = SparseSums<double>;

/// The entries that a sparse row leaves out, because they are many and known: factor * values[k] for nodes[k], which
/// are in descending order. A node that the row does list is passed over.
struct RowTail {
    std::span<const Node> nodes{};
    std::span<const double> values{};
    double factor = 0;
};

}  // namespace meander::detail
