#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

#include <meander/core/detail/memory.hpp>
#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

/// A vector over the nodes that knows which entries were touched, so that reusing it costs only as much as those.
template <std::semiregular Value>
class SparseSums {
public:
    explicit SparseSums(Index size) {
        slots_.reserve(size);
        prefer_huge_pages(slots_.data(), size);
        slots_.assign(size, -1);
    }

    MEANDER_INLINE void add(Node node, const Value& value) {
        if (contains(node)) {
            values_[slots_[node]] += value;
            return;
        }
        if (count_ == std::ssize(nodes_)) grow();
        slots_[node] = static_cast<Node>(count_);
        nodes_[count_] = node;
        values_[count_++] = value;
    }

    /// Adds value_of(k) to nodes[k]. Whether a node is new is unpredictable, so there is no branch on it.
    template <std::invocable<Index> ValueOf>
    void add_each(std::span<const Node> nodes, const ValueOf& value_of) {
        constexpr Index ahead = 16;
        const Index size = std::ssize(nodes);
        while (count_ + size > std::ssize(nodes_)) grow();
        Node* const slots = slots_.data();
        Value* const values = values_.data();
        auto count = static_cast<Node>(count_);
        for (Index k = 0; k < size; ++k) {
            prefetch(slots + nodes[std::min(k + ahead, size - 1)]);
            const Node known = slots[nodes[k]];
            const Node slot = known + ((count + 1) & (known >> 31));
            nodes_[count] = nodes[k];
            const Value& value = value_of(k);
            values[count] = value * 0;
            values[slot] += value;
            slots[nodes[k]] = slot;
            count -= known >> 31;
        }
        count_ = count;
    }

    void clear() {
        for (const Node node : nodes()) slots_[node] = -1;
        count_ = 0;
    }

    void change(std::invocable<Node, Value> auto&& to) {
        for (Index k = 0; k < count_; ++k) values_[k] = to(nodes_[k], values_[k]);
    }

    [[nodiscard]] bool contains(Node node) const { return slots_[node] >= 0; }
    [[nodiscard]] Value operator[](Node node) const { return contains(node) ? values_[slots_[node]] : Value{}; }
    void fetch(Node node) const { prefetch(&slots_[node]); }

    /// The touched entries, in the order in which they were first added to.
    [[nodiscard]] std::span<const Node> nodes() const { return std::span(nodes_).first(count_); }
    [[nodiscard]] std::span<const Value> values() const { return std::span(values_).first(count_); }

private:
    /// Apart from add(), which -O2 would not inline with a push_back in it.
    MEANDER_OUTLINED void grow() {
        nodes_.resize(2 * nodes_.size() + 16);
        values_.resize(nodes_.size());
    }

    Index count_ = 0;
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
