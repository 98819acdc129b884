/// Training Gelato end to end: each step hides a tenth of the edges, and moves the network so that the walk ranks them
/// above the unconnected pairs.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/link/gelato.hpp>

namespace meander {

/// The method and the paper's ablations. In the last three, the network is trained on pairs alone.
enum class GelatoVariant : std::uint8_t { full, cos_ac, mlp, mlp_ac, mlp_cos_ac };

constexpr std::array<std::string_view, 5> names_of(GelatoVariant) {
    return {"full", "cos+ac", "mlp", "mlp+ac", "mlp+cos+ac"};
}

struct GelatoOptions {
    std::optional<double> eta{};
    std::optional<double> alpha{};
    std::optional<double> beta{};
    std::optional<bool> self_loops{};
    GelatoVariant variant = GelatoVariant::full;
    /// Edges that are not in the graph, on which the first four are chosen. Without them, a twentieth of its own are
    /// held out.
    std::vector<NodePair> validation{};
    std::optional<int> epochs{};
    int patience = 20;
    /// A graph with fewer than 50 edges for each feature gets a proportional part of it, since the network would
    /// otherwise learn its edges by heart.
    double learning_rate = 0.006;
    Index rows = 960;
    Index most_edges = 250'000;
    /// Called with each model that is the best so far, so that it can be saved.
    std::function<void(const GelatoModel&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static constexpr Situation on_other_method = "on a method other than gelato";

    [[nodiscard]] OptionFields declared() const {
        constexpr std::array<Situation, 3> unused{detail::with_model, on_other_method};
        return {{eta,
                 {.name = "eta",
                  .help = "Gelato: similar pairs to add, as a share of the edges",
                  .range = {0, 10},
                  .chosen = true,
                  .unused = unused}},
                {alpha,
                 {.name = "alpha",
                  .help = "Gelato: the share of an edge's own weight",
                  .range = {0, 1},
                  .chosen = true,
                  .unused = unused}},
                {beta,
                 {.name = "beta",
                  .help = "Gelato: the network's share of the rest, against the cosine's",
                  .range = {0, 1},
                  .chosen = true,
                  .unused = unused}},
                {self_loops,
                 {.name = "self_loops",
                  .help = "Gelato: give all nodes one, and not only the isolated",
                  .chosen = true,
                  .unused = unused}},
                {variant, {.name = "variant", .help = "Gelato: an ablation", .unused = unused}},
                {epochs,
                 {.name = "epochs",
                  .help = "Gelato: at most this many, of ten steps each; one for every 1500 edges, and at least 60",
                  .range = {1},
                  .chosen = true,
                  .unused = unused}},
                {patience,
                 {.name = "patience",
                  .help = "Gelato: validations without gain before it stops; there is one every 1 to 5 epochs",
                  .range = {1},
                  .unused = unused}},
                {learning_rate,
                 {.name = "learning_rate",
                  .help = "Gelato: Muon's first step size, which falls linearly to zero",
                  .range = Range::positive(),
                  .unused = unused}},
                {rows,
                 {.name = "rows",
                  .help = "Gelato: rows of the autocovariance in each step; more give a steadier gradient",
                  .range = {1},
                  .unused = unused}},
                {most_edges,
                 {.name = "most_edges",
                  .help = "Gelato: a larger graph is trained on a connected part of this size, and applied whole",
                  .range = {1},
                  .unused = unused}}};
    }
};

struct GelatoTraining {
    GelatoModel model;
    /// The average precision of that model on the validation edges, and the epoch that made it.
    double validation = -1;
    int best_epoch = 0;
    GelatoOptions choices{};
};

[[nodiscard]] GelatoTraining train_gelato(const Graph& graph, const Features& features, GelatoOptions options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/gelato_training.ipp>
#endif
