/// The default classifier of small graphs: a linear model on their Weisfeiler-Lehman subtrees (Shervashidze et al.,
/// 2011).
///
/// The k-th occurrence of a subtree is a feature of its own, which makes the dot product of two graphs their optimal
/// assignment kernel (Kriege, Giscard and Wilson, 2016). Subtrees cannot see cycles, so a second family of them starts
/// from each node's label and smallest ring. Saved models depend on these definitions.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/detail/isomorphism.hpp>
#include <meander/learn/detail/layers.hpp>

namespace meander {
namespace detail {

/// Numbers the distinct keys from 0, in the order in which they come. Keys are hashes already.
class KeyTable {
public:
    explicit KeyTable(Index expected = 0) : slots_(std::bit_ceil(static_cast<std::size_t>(2 * expected + 2))) {}

    [[nodiscard]] Node size() const { return size_; }

    /// -1 if it is not there.
    [[nodiscard]] Node find(Color key) const { return slots_[place(key)].number; }
    void fetch(Color key) const { prefetch(&slots_[key & (slots_.size() - 1)]); }

    Node insert(Color key) {
        if (2 * size_ >= std::ssize(slots_)) {
            for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
                if (slot.number >= 0) slots_[place(slot.key)] = slot;
            }
        }
        Slot& slot = slots_[place(key)];
        if (slot.number < 0) slot = {key, size_++};
        return slot.number;
    }

    [[nodiscard]] std::vector<Color> keys() const;

private:
    struct Slot {
        Color key = 0;
        Node number = -1;
    };

    [[nodiscard]] std::size_t place(Color key) const {
        std::size_t at = key & (slots_.size() - 1);
        while (slots_[at].number >= 0 && slots_[at].key != key) at = (at + 1) & (slots_.size() - 1);
        return at;
    }

    std::vector<Slot> slots_;
    Node size_ = 0;
};

/// One occurrence of a subtree.
struct Subtree {
    Color key;
    float value;
    Node root;
    /// 0 unless it is all that lies within that distance of the root.
    int radius;
    bool first;
};

}  // namespace detail

/// A subtree that it has not seen counts for nothing.
struct SubtreeModel {
    std::vector<Label> classes{};
    detail::KeyTable features{};
    /// A column for each class; a row for each feature, and a last one for the intercepts.
    Matrix<float> weights{};
    /// Whether the graphs that it learned from had edge labels. If not, it ignores them.
    bool edge_labels = false;
    bool node_labels = false;

    [[nodiscard]] bool knows_node_label(Label label) const {
        return features.find(detail::scramble(detail::color_of(label))) >= 0;
    }

    [[nodiscard]] bool knows_edge_label(Label label) const;

    /// Of each of the classes.
    [[nodiscard]] std::vector<double> probabilities(const LabelledGraph& graph) const;
};

namespace detail {

/// For each node, the length of the shortest cycle through it; 0 if that is above 6.
std::vector<int> smallest_rings(const LabelledGraph& graph);

/// Each family has a fixed length, so that large graphs do not outweigh small ones.
std::vector<Subtree> subtrees_of(const LabelledGraph& graph);

void require_valid(const SubtreeModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/subtrees.ipp>
#endif
