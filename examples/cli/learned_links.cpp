#include "learned_links.hpp"

#include <meander/link/gelato_training.hpp>
#include <meander/link/model_file.hpp>

#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

/// In the order of GelatoVariant.
std::vector<std::string> variant_names() { return {"full", "cos+ac", "mlp", "mlp+ac", "mlp+cos+ac"}; }

void describe(const GelatoTraining& training, Session& session) {
    const GelatoSettings& settings = training.model.settings;
    session.say(concat("gelato: eta ", settings.eta, ", alpha ", settings.alpha, ", beta ", settings.beta,
                       ", self-loops on ", settings.self_loops ? "all" : "isolated", " nodes; epoch ",
                       training.best_epoch, " was the best, with a validation AP of ", brief(training.validation)));
    session.summary.set("eta", settings.eta);
    session.summary.set("alpha", settings.alpha);
    session.summary.set("beta", settings.beta);
    session.summary.set("self_loops", settings.self_loops);
    session.summary.set("best_epoch", Index{training.best_epoch});
    session.summary.set("validation_average_precision", training.validation);
}

}  // namespace

Arguments LearnedLinks::arguments() {
    return {
        {.name = "--eta",
         .target = &eta_,
         .help = "Gelato: similar pairs to add, as a share of the edges. What is not given is chosen on held-out edges",
         .least = 0,
         .most = 10},
        {.name = "--alpha",
         .target = &alpha_,
         .help = "Gelato: the share of an edge's own weight",
         .least = 0,
         .most = 1},
        {.name = "--beta",
         .target = &beta_,
         .help = "Gelato: the network's share of the rest, against the cosine's",
         .least = 0,
         .most = 1},
        {"--self-loops", &self_loops_, "Gelato: which nodes get one", {"all", "isolated"}},
        {"--variant", &variant_, "Gelato: an ablation", variant_names()},
        {.name = "--epochs",
         .target = &epochs_,
         .help = "Gelato: at most this many (60, or more on a large graph)",
         .least = 1},
        {.name = "--patience",
         .target = &patience_,
         .help = "Gelato: validations without gain before it stops (20)",
         .least = 1}};
}

LinkPredictor LearnedLinks::train(const std::string& method, const AttributedGraph& data,
                                  const std::vector<NodePair>& validation, OutputFile* model_file,
                                  Session& session) const {
    const auto checkpoint = [=](const auto& model) {
        if (model_file != nullptr && !model_file->temporary_path().empty()) save_model(model_file->path(), model);
    };
    LinkModel model;
    if (method == "multiscale") {
        const MultiscaleOptions options{
            .on_best = checkpoint, .seed = session.seed, .threads = session.threads, .progress = session.progress()};
        if (model_file == nullptr) return multiscale_predictor(data.graph, data.features, options);
        model = train_multiscale(data.graph, data.features, options);
    } else {
        if (data.features.empty()) throw UsageError("gelato needs --features");
        GelatoOptions options{.eta = eta_,
                              .alpha = alpha_,
                              .beta = beta_,
                              .validation = validation,
                              .on_best = checkpoint,
                              .seed = session.seed,
                              .threads = session.threads,
                              .progress = session.progress()};
        const std::vector<std::string> variants = variant_names();
        if (!variant_.empty())
            options.variant =
                static_cast<GelatoVariant>(std::find(variants.begin(), variants.end(), variant_) - variants.begin());
        if (!self_loops_.empty()) options.self_loops = self_loops_ == "all";
        if (epochs_ > 0) options.epochs = epochs_;
        if (patience_ > 0) options.patience = patience_;
        GelatoTraining training = train_gelato(data.graph, data.features, options);
        describe(training, session);
        model = std::move(training.model);
    }
    if (model_file == nullptr) return predictor_from_model(model, data.graph, data.features, session.threads);
    model_file->write(std::visit([](const auto& held) { return model_bytes(held); }, model));
    return {};
}

SavedLinkModel::SavedLinkModel(const Source& file) {
    const LinkModel model = parse_link_model(file);
    method = std::holds_alternative<GelatoModel>(model) ? "gelato" : "multiscale";
    apply = [model](const AttributedGraph& data, int threads) {
        return predictor_from_model(model, data.graph, data.features, threads);
    };
}

}  // namespace cli
