/// Random numbers that are the same with every standard library and at every thread count.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/error.hpp>
#include <meander/core/types.hpp>

namespace meander {

namespace detail {

/// A one-to-one hash, in which every bit depends on every other.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t word) {
    word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111eb;
    return word ^ (word >> 31U);
}

}  // namespace detail

/// SplitMix64 (Steele, Lea and Flood, 2014). Seeding is free, so each work item takes its own stream.
class Random {
public:
    explicit Random(std::uint64_t seed, Index stream = 0)
        : state_(detail::scramble(detail::scramble(seed + increment) + static_cast<std::uint64_t>(stream))) {}

    std::uint64_t bits() { return detail::scramble(state_ += increment); }

    /// Uniform on [0, 1).
    double uniform() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11U)) * 0x1p-53; }

    /// Uniform on 0 .. bound - 1.
    template <std::integral Integer>
    Integer below(Integer bound) {
        return static_cast<Integer>(uniform() * static_cast<double>(bound));
    }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    template <std::swappable T>
    void shuffle(std::vector<T>& items) {
        for (std::size_t size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
    }

    [[nodiscard]] std::vector<Node> permutation(Index size) {
        std::vector<Node> order = all_nodes(size);
        shuffle(order);
        return order;
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

    std::uint64_t state_;
};

namespace detail {

/// Draws a position in proportion to its weight, in constant time (Walker's alias method).
class AliasTable {
public:
    explicit AliasTable(std::span<const double> weights) : slots_(weights.size()) {
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        require(total > 0 && detail::is_finite(total), "cannot sample from weights that sum to ", total);
        std::vector<double> load(weights.size());
        std::vector<Node> light;
        std::vector<Node> heavy;
        for (Node item = 0; item < std::ssize(weights); ++item) {
            load[item] = weights[item] / total * static_cast<double>(weights.size());
            slots_[item] = {.keep = 1, .alias = item};
            (load[item] < 1 ? light : heavy).push_back(item);
        }
        while (!light.empty() && !heavy.empty()) {
            const Node taker = light.back();
            const Node donor = heavy.back();
            light.pop_back();
            slots_[taker] = {.keep = static_cast<float>(load[taker]), .alias = donor};
            load[donor] -= 1 - load[taker];
            if (load[donor] < 1) {
                heavy.pop_back();
                light.push_back(donor);
            }
        }
    }

    Node operator()(Random& random) const { return at(random.uniform()); }

    /// For a share that is uniform on [0, 1).
    [[nodiscard]] Node at(double share) const {
        const double position = share * static_cast<double>(std::ssize(slots_));
        const auto item = static_cast<Node>(position);
        const Slot slot = slots_[item];
        return slot.alias + (item - slot.alias) * static_cast<Node>(position - item < slot.keep);
    }

private:
    struct Slot {
        float keep;
        Node alias;
    };
    std::vector<Slot> slots_;
};

}  // namespace detail

}  // namespace meander
