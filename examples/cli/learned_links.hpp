/// The link predictors that are trained, and their model files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/link/predictor.hpp>

#include "session.hpp"

namespace cli {

struct SavedLinkModel {
    std::string method;
    std::function<meander::LinkPredictor(const meander::AttributedGraph& data, int threads)> apply;

    SavedLinkModel() = default;
    explicit SavedLinkModel(const meander::Source& file);
};

class LearnedLinks {
public:
    /// Gelato's settings.
    [[nodiscard]] Arguments arguments();
    [[nodiscard]] bool wants_gelato() const {
        return eta_ || alpha_ || beta_ || !self_loops_.empty() || !variant_.empty() || epochs_ > 0 || patience_ > 0;
    }
    static void refuse_settings(const Session& session, std::string_view when) {
        session.refuse({"--eta", "--alpha", "--beta", "--self-loops", "--variant", "--epochs", "--patience"}, when);
    }

    /// Trains "gelato" or "multiscale". With a `model_file`, the best model so far is always there; without one, the
    /// result is a predictor.
    meander::LinkPredictor train(const std::string& method, const meander::AttributedGraph& data,
                                 const std::vector<meander::NodePair>& validation, meander::OutputFile* model_file,
                                 Session& session) const;

private:
    std::optional<double> eta_;
    std::optional<double> alpha_;
    std::optional<double> beta_;
    std::string self_loops_;
    std::string variant_;
    int epochs_ = 0;
    int patience_ = 0;
};

}  // namespace cli
