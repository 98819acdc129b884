#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meander/link/predictor.hpp>

#include "session.hpp"

namespace cli {

/// What `predict` and `evaluate links` share: the methods and their settings.
class LinkRecipe {
public:
    [[nodiscard]] static std::vector<std::string> methods();
    [[nodiscard]] Arguments arguments();

    /// The methods that suit a graph, best first.
    [[nodiscard]] std::vector<std::string> suitable(const meander::Graph& graph) const;

    /// A predictor of links; for pole, a second one of negative links.
    [[nodiscard]] std::vector<meander::LinkPredictor> build(const std::string& method, const meander::Graph& graph,
                                                            Session& session) const;

private:
    std::optional<double> time_;
    meander::Index dimensions_ = 0;
    bool exact_ = false;
    std::string pole_scores_ = "learned";
};

}  // namespace cli
