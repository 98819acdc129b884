#pragma once

#include <optional>
#include <string>
#include <vector>

#include "learned_links.hpp"

namespace cli {

/// What `predict` and `evaluate links` share: the methods and their settings.
class LinkRecipe {
public:
    [[nodiscard]] static std::vector<std::string> methods();
    [[nodiscard]] Arguments arguments();
    [[nodiscard]] bool has_model() const { return !model_path_.empty(); }

    /// Reads the features and the model. Returns the graph with any nodes that have features but no edges.
    [[nodiscard]] meander::Graph prepare(const meander::Graph& graph, Session& session);

    /// The methods that suit the input, best first.
    [[nodiscard]] std::vector<std::string> suitable(const meander::Graph& graph) const;

    /// Refuses a model or an option that none of these methods would use.
    void require_use(const std::vector<std::string>& chosen, const Session& session) const;

    /// A predictor of links; for pole, a second one of negative links.
    [[nodiscard]] std::vector<meander::LinkPredictor> build(const std::string& method, const meander::Graph& graph,
                                                            const std::vector<meander::NodePair>& validation,
                                                            Session& session) const;

private:
    std::string features_path_;
    std::string model_path_;
    std::optional<double> time_;
    meander::Index dimensions_ = 0;
    bool exact_ = false;
    std::string pole_scores_ = "learned";
    LearnedLinks learned_;

    meander::Features features_;
    SavedLinkModel model_;
};

}  // namespace cli
