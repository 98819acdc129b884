/// How far two partitions of the same nodes agree.
#pragma once

#include <span>

#include <meander/core/config.hpp>
#include <meander/core/types.hpp>

namespace meander {

struct Agreement {
    /// Mutual information over the mean of the two entropies.
    double nmi = 0;
    /// The same, adjusted so that chance gives 0 (Vinh, Epps and Bailey, 2010).
    double ami = 0;
};

/// Nodes whose group is negative in either partition are left out.
[[nodiscard]] Agreement agreement(std::span<const Node> first, std::span<const Node> second);

/// The variation of information (Meila, 2007) over the joint entropy: a metric from 0 to 1.
[[nodiscard]] double variation_of_information(std::span<const Node> first, std::span<const Node> second);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/agreement.ipp>
#endif
