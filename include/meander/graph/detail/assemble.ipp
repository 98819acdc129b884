#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <meander/core/detail/buckets.hpp>
#include <meander/graph/detail/assemble.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API void require_index_range(double count, std::string_view what) {
    constexpr Node most = std::numeric_limits<Node>::max() - 1;
    if (count > most) throw TooLarge(concat("a graph can have at most ", most, ' ', what, ", not ", count));
}

/// Repeats of an arc add up; where both directions are given, the edge gets their mean.
inline double merged_directions(std::array<double, 2> sums, bool both_given) {
    return both_given ? sums[0] / 2 + sums[1] / 2 : sums[0] + sums[1];
}

/// The key is the row, the column, and a last bit that is set if the edge was given the other way round.
struct PatternEntry {
    std::uint64_t key;
};

struct WeightedEntry {
    std::uint64_t key;
    double weight;
};

template <class Entry>
    requires std::same_as<Entry, PatternEntry> || std::same_as<Entry, WeightedEntry>
class Assembler {
public:
    Assembler(Index nodes, std::span<const EdgeList> lists, Direction direction, Workspace& workspace)
        : nodes_(nodes), direction_(direction), workspace_(workspace), node_bits_(bit_count(nodes)) {
        constexpr Index edges_per_piece = Index{1} << 18;
        Index edges = 0;
        for (const EdgeList& list : lists) {
            for (Index begin = 0; begin < list.size(); begin += edges_per_piece) {
                pieces_.push_back({&list, begin, std::min(list.size(), begin + edges_per_piece)});
            }
            edges += list.size();
        }
        const unsigned bucket_bits = std::min({bit_count(edges / 16384), 10U, node_bits_});
        row_shift_ = node_bits_ + 1;
        bucket_shift_ = row_shift_ + node_bits_ - bucket_bits;
        starts_.resize((std::size_t{1} << bucket_bits) + 1);
    }

    void assemble(SparseMatrix& matrix) {
        deal();
        const Index buckets = std::ssize(starts_) - 1;
        std::vector<Index> merged(starts_.size());
        workspace_.for_each(buckets, [&](Index bucket, Workspace& local) {
            const std::span<Entry> entries =
                entries_.span().subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
            merged[bucket + 1] = sort_and_merge(entries, local);
        });
        std::partial_sum(merged.begin(), merged.end(), merged.begin());
        require_index_range(static_cast<double>(merged.back()), "adjacency entries");

        matrix.resize(nodes_, nodes_);
        matrix.resizeNonZeros(merged.back());
        prefer_huge_pages(matrix.innerIndexPtr(), merged.back());
        prefer_huge_pages(matrix.valuePtr(), merged.back());
        Node* const offsets = matrix.outerIndexPtr();
        workspace_.for_each(buckets, [&](Index bucket, Workspace&) {
            const Entry* entry = entries_.data() + starts_[bucket];
            for (Index position = merged[bucket]; position < merged[bucket + 1]; ++position, ++entry) {
                ++offsets[(entry->key >> row_shift_) + 1];
                matrix.innerIndexPtr()[position] = static_cast<Node>((entry->key >> 1U) & ((1U << node_bits_) - 1));
                if constexpr (weighted) {
                    matrix.valuePtr()[position] = entry->weight;
                } else {
                    matrix.valuePtr()[position] = 1;
                }
            }
        });
        std::partial_sum(offsets, offsets + nodes_ + 1, offsets);
    }

private:
    static constexpr bool weighted = std::same_as<Entry, WeightedEntry>;

    struct Piece {
        const EdgeList* list;
        Index begin;
        Index end;
    };

    static unsigned bit_count(Index value) { return std::bit_width(static_cast<std::uint64_t>(value)); }

    template <std::invocable<Entry> Visit>
    void visit_entries(const Piece& piece, const Visit& visit) const {
        const unsigned row_shift = row_shift_;
        for (Index edge = piece.begin; edge < piece.end; ++edge) {
            const auto [u, v] = piece.list->pairs[edge];
            if (u < 0 || u >= nodes_ || v < 0 || v >= nodes_) {
                throw InvalidInput(concat("edge (", u, ", ", v, ") is outside a graph of ", nodes_, " nodes"));
            }
            Entry entry{};
            if constexpr (weighted) {
                entry.weight = piece.list->weight(edge);
                if (is_zero(entry.weight)) continue;
            }
            entry.key = static_cast<std::uint64_t>(u) << row_shift | static_cast<std::uint64_t>(v) << 1U;
            visit(entry);
            if (direction_ == Direction::directed || u == v) continue;
            entry.key = static_cast<std::uint64_t>(v) << row_shift | static_cast<std::uint64_t>(u) << 1U | 1U;
            visit(entry);
        }
    }

    void deal() {
        const Index buckets = std::ssize(starts_) - 1;
        std::vector<std::vector<Index>> cursors(pieces_.size(), std::vector<Index>(buckets));
        workspace_.for_each(std::ssize(pieces_), [&](Index piece, Workspace&) {
            visit_entries(pieces_[piece], [counts = cursors[piece].data(), shift = bucket_shift_](Entry entry) {
                ++counts[entry.key >> shift];
            });
        });
        starts_ = place_buckets(cursors, buckets);
        entries_ = Buffer<Entry>(starts_.back());
        workspace_.for_each(std::ssize(pieces_), [&](Index piece, Workspace&) {
            visit_entries(pieces_[piece], [to = entries_.data(), next = cursors[piece].data(), shift = bucket_shift_](
                                              Entry entry) { to[next[entry.key >> shift]++] = entry; });
        });
    }

    /// Leaves one entry per row and column at the front, and returns their number.
    Index sort_and_merge(std::span<Entry> entries, Workspace& workspace) const {
        constexpr unsigned digit_bits = 11;
        const Index size = std::ssize(entries);
        const auto spare = workspace.borrow<Entry>(size);
        Entry* from = entries.data();
        Entry* to = spare.get();
        for (unsigned shift = 1; shift < bucket_shift_; shift += digit_bits, std::swap(from, to)) {
            const auto digit = [shift](Entry entry) { return (entry.key >> shift) & ((1U << digit_bits) - 1); };
            std::array<Index, 1U << digit_bits> next{};
            for (Index i = 0; i < size; ++i) ++next[digit(from[i])];
            std::exclusive_scan(next.begin(), next.end(), next.begin(), Index{0});
            for (Index i = 0; i < size; ++i) to[next[digit(from[i])]++] = from[i];
        }
        Index kept = 0;
        for (Index begin = 0, end = 0; begin < size; begin = end) {
            while (end < size && from[end].key >> 1U == from[begin].key >> 1U) ++end;
            Entry entry = from[begin];
            if constexpr (weighted) {
                entry.weight = merged_weight({from + begin, from + end});
                if (is_zero(entry.weight)) continue;
            }
            entries[kept++] = entry;
        }
        return kept;
    }

    static double merged_weight(std::span<const WeightedEntry> repeats) {
        std::array<double, 2> sums{};
        std::array<bool, 2> given{};
        for (const WeightedEntry& entry : repeats) {
            sums[entry.key & 1U] += entry.weight;
            given[entry.key & 1U] = true;
        }
        return merged_directions(sums, given[0] && given[1]);
    }

    Index nodes_;
    Direction direction_;
    Workspace& workspace_;
    unsigned node_bits_;
    unsigned row_shift_ = 0;
    unsigned bucket_shift_ = 0;
    std::vector<Piece> pieces_;
    std::vector<Index> starts_;
    Buffer<Entry> entries_;
};

MEANDER_API void assemble(Index nodes, std::span<const EdgeList> lists, Direction direction, SparseMatrix& matrix,
                          Workspace& workspace) {
    bool weighted = false;
    for (const EdgeList& list : lists) {
        require(list.weights.empty() || list.weights.size() == list.pairs.size(), "there are ", list.weights.size(),
                " weights for ", list.size(), " edges");
        weighted = weighted || !list.weights.empty();
    }
    if (weighted) {
        Assembler<WeightedEntry>(nodes, lists, direction, workspace).assemble(matrix);
    } else {
        Assembler<PatternEntry>(nodes, lists, direction, workspace).assemble(matrix);
    }
}

}  // namespace meander::detail
