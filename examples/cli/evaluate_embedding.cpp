#include <meander/eval/agreement.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/kmeans.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class EvaluateEmbedding : public Command {
public:
    Arguments arguments() override {
        return Arguments{{"EMBEDDING", &path_, "A file that embed wrote"},
                         {.name = "--labels", .target = &labels_, .help = "node label rows", .required = true},
                         {"--normalize", &normalize_, "Scale each vector to length 1 first"}} +
               label_input_.arguments();
    }

    void run(Session& session) final {
        Vectors embedding = read_vectors(session, path_);
        const Labels labels = label_input_.read(session, labels_, embedding.names);
        Workspace workspace(1);
        if (normalize_) normalize_rows(view(embedding.vectors), workspace);
        for (const auto& [name, value] : evaluate(embedding.vectors, labels, session)) {
            session.summary.set(name, value);
            session.print(concat(name, ' ', brief(value)));
        }
    }

protected:
    using Figures = std::vector<std::pair<std::string, double>>;
    virtual Figures evaluate(const Matrix<float>& vectors, const Labels& labels, Session& session) = 0;

private:
    std::string path_;
    std::string labels_;
    LabelInput label_input_;
    bool normalize_ = false;
};

class EvaluateNodes : public EvaluateEmbedding {
public:
    Arguments arguments() override {
        Arguments own = EvaluateEmbedding::arguments();
        own.push_back({.name = "--train",
                       .target = &options_.train,
                       .help = "The share of labels to train on",
                       .least = 0,
                       .most = 1});
        own.push_back(
            {.name = "--repeats", .target = &options_.repeats, .help = "Random splits to average over", .least = 1});
        return own;
    }

private:
    Figures evaluate(const Matrix<float>& vectors, const Labels& labels, Session& session) override {
        options_.seed = session.seed;
        options_.threads = session.threads;
        options_.progress = session.progress();
        const F1Scores scores = evaluate_classification(vectors, labels, options_);
        return {{"micro_f1", scores.micro}, {"macro_f1", scores.macro}};
    }

    ClassificationOptions options_;
};

class EvaluateClusters : public EvaluateEmbedding {
public:
    Arguments arguments() override {
        Arguments own = EvaluateEmbedding::arguments();
        own.push_back({.name = "--clusters",
                       .target = &clusters_,
                       .help = "By default, as many as there are classes",
                       .least = 1});
        return own;
    }

private:
    Figures evaluate(const Matrix<float>& vectors, const Labels& labels, Session& session) override {
        require(labels.classes.size() >= 2, "the labels have only one class, so there is nothing to compare with");
        require(!labels.multi_label(),
                "clusters can only be compared with one label for each node, but some have several");
        const Clustering found = kmeans(vectors, {.clusters = clusters_ > 0 ? clusters_ : labels.classes.size(),
                                                  .seed = session.seed,
                                                  .threads = session.threads,
                                                  .progress = session.progress()});
        const Agreement scores = agreement(found.groups, labels.groups());
        return {{"nmi", scores.nmi}, {"ami", scores.ami}};
    }

    Index clusters_ = 0;
};

}  // namespace

std::unique_ptr<Command> evaluate_nodes_command() { return std::make_unique<EvaluateNodes>(); }
std::unique_ptr<Command> evaluate_clusters_command() { return std::make_unique<EvaluateClusters>(); }

}  // namespace cli
