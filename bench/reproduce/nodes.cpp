#include <meander/anomaly/detail/surprises.hpp>
#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/energy.hpp>
#include <meander/anomaly/wavelet_network.hpp>
#include <meander/classify/classify.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/features/read_features.hpp>
#include <meander/graph/injected.hpp>
#include <meander/graph/text.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/walk/meta_path.hpp>

#include "tables.hpp"

namespace reproduce {
namespace {

using namespace meander;

struct NodeSet {
    AttributedGraph data;
    std::vector<Node> classes;
};

NodeSet with_classes(const std::filesystem::path& folder, const AttributedGraph& data) {
    return {data, read_labels(folder / "labels.txt", data.graph.names()).groups()};
}

NodeSet read_node_set(const std::filesystem::path& folder) {
    return with_classes(folder,
                        read_features(folder / (exists(folder / "features.npy") ? "features.npy" : "features.mtx"),
                                      read_graph(folder / "edges.txt")));
}

/// Training, validation and test nodes.
using Parts = std::array<std::vector<Node>, 3>;

Parts public_parts(const std::filesystem::path& folder, const Graph& graph) {
    const Labels split = read_labels(folder / "split.txt", graph.names());
    Parts parts;
    for (const Node u : split.labelled_nodes()) {
        const std::string& name = split.classes[split.of_node[u][0]];
        parts[name == "train" ? 0 : name == "valid" ? 1 : 2].push_back(u);
    }
    return parts;
}

Parts random_parts(const std::vector<Node>& classes, int per_class, std::uint64_t seed) {
    std::vector<int> taken(classes.size());
    Parts parts;
    for (const Node u : Random(seed).permutation(std::ssize(classes)))
        parts[taken[classes[u]]++ < per_class ? 0 : parts[1].size() < 500 ? 1 : 2].push_back(u);
    return parts;
}

/// The mean test accuracy in percent. `structure` is a graph or a walk.
double mean_accuracy(const auto& structure, const NodeSet& set, Diffusion diffusion, int runs,
                     FunctionRef<Parts(std::uint64_t)> parts) {
    std::vector<double> each(runs);
    Workspace().for_each(runs, [&](Index run, Workspace&) {
        const auto seed = static_cast<std::uint64_t>(run);
        auto [known, valid, test] = parts(seed);
        known.insert(known.end(), valid.begin(), valid.end());
        const Classification result =
            classify(structure, set.data.features, Labels::from_groups(detail::only_at(set.classes, known)),
                     {.diffusion = diffusion, .validation = valid, .seed = seed, .threads = runs > 1 ? 1 : 0});
        each[run] = 100 * accuracy(result.labels, detail::only_at(set.classes, test));
    });
    return std::accumulate(each.begin(), each.end(), 0.0) / runs;
}

void compare(const std::string& what, const NodeSet& set, const std::vector<std::string>& methods, int runs,
             FunctionRef<Parts(std::uint64_t)> parts) {
    for (const std::string& method : methods)
        show(detail::concat(what, ": ", method), NAN,
             mean_accuracy(set.data.graph, set, detail::parse_setting<Diffusion>(method).value_or(Diffusion::linear),
                           runs, parts));
}

void papers(const std::filesystem::path& folder) {
    std::vector<MetaPath> paths;
    for (const char* file : {"paper_author.txt", "paper_subject.txt"})
        paths.push_back({read_graph(folder / file, {.direction = Direction::directed})});
    const NodeSet set = with_classes(folder, read_features(folder / "features.mtx", meta_path_graph(paths)));
    const NodeNames& names = set.data.graph.names();
    const auto row = [&](std::string_view what, const auto& structure) {
        show(detail::concat("acm, 20 labels a class: ", what), NAN,
             mean_accuracy(structure, set, Diffusion::linear, 4,
                           [&](std::uint64_t seed) { return random_parts(set.classes, 20, seed); }));
    };
    row("features alone", Graph(names, EdgeList()));
    row("meta-path walk", MetaPathWalk(paths, names));
    row("meta-path graph", set.data.graph);
}

void unsupervised(const std::string& what, double published, const NodeSet& set, const std::vector<double>& scores) {
    const AnomalyAucs aucs = evaluate_anomalies({.scores = scores}, set.data.graph, set.data.features, set.classes);
    show(what + ", AUC without labels", published, aucs.score);
    // A bootstrap over the anomalies, which are so few that they make nearly all the uncertainty.
    std::vector<double> judged;
    std::vector<std::size_t> anomalous;
    for (std::size_t u = 0; u < scores.size(); ++u) {
        if (set.classes[u] > 0) anomalous.push_back(judged.size());
        if (set.classes[u] >= 0) judged.push_back(scores[u]);
    }
    const std::vector<double> rank = ranks(judged);
    const auto count = static_cast<double>(anomalous.size());
    std::vector<double> draws(2000);
    Random random(0);
    for (double& auc : draws) {
        for (std::size_t k = 0; k < anomalous.size(); ++k)
            auc += rank[anomalous[random.below(anomalous.size())]] / count;
        auc = (auc - (count + 1) / 2) / (static_cast<double>(judged.size()) - count);
    }
    std::ranges::sort(draws);
    show("  its 95% interval, from", NAN, draws[50]);
    show("  to", NAN, draws[1949]);
    show("  of the degree", NAN, aucs.degree);
    show("  of the feature norm", NAN, aucs.feature_norm);
}

void supervised(const std::string& what, const NodeSet& set) {
    constexpr int seeds = 5;
    const auto& [graph, features] = set.data;
    for (const bool low_pass : {false, true}) {
        double mean = 0;
        for (std::uint64_t seed = 0; seed < seeds; ++seed) {
            const NodeSplit split = split_nodes(set.classes, 0.6, seed);
            WaveletOptions options{.seed = seed};
            if (low_pass) options.filters = {beta_wavelet(0, 2)};
            const WaveletModel model =
                train_wavelet_network(graph, features, detail::only_at(set.classes, split.train), options).model;
            mean +=
                roc_auc(anomalies(model, graph, features).scores, detail::only_at(set.classes, split.held_out)) / seeds;
        }
        show(detail::concat(what, ", AUC with 40% of the labels: ", low_pass ? "low-pass" : "wavelets"), NAN, mean);
    }
}

void injected(const NodeSet& cora) {
    const InjectedGraph planted = inject_anomalies(cora.data.graph, cora.data.features);
    const Anomalies found = anomalies(planted.graph, planted.features);
    const auto frequency = [](const Graph& graph, const Features& features, FunctionRef<bool(Node)> chosen) {
        Matrix<float> signal = detail::feature_signal(features);
        for (Node u = 0; u < graph.size(); ++u) signal.row(u) *= chosen(u) ? 1.0F : 0.0F;
        return spectral_energy(graph, signal, {.steps = 1}).mean_frequency;
    };
    show("cora, mean frequency of the features", NAN,
         frequency(cora.data.graph, cora.data.features, [](Node) { return true; }));
    for (const auto [count, size] : InjectOptions().groups) {
        const std::string what = detail::concat("cora, groups of ", size);
        NodeSet set{{planted.graph, planted.features}, planted.sizes};
        for (Node& own : set.classes) own = own == 0 || own == size ? own : -1;
        unsupervised(what, NAN, set, found.scores);
        const InjectedGraph alone =
            inject_anomalies(cora.data.graph, cora.data.features, {.groups = {{150 / size, size}}});
        show("  mean frequency of all features, with 150 such nodes", NAN,
             frequency(alone.graph, alone.features, [](Node) { return true; }));
        show("  of their own features", NAN,
             frequency(alone.graph, alone.features, [&](Node u) { return alone.sizes[u] > 0; }));
        Matrix<float> marks(alone.graph.size(), 1);
        for (Node u = 0; u < marks.rows(); ++u) marks(u, 0) = alone.sizes[u] > 0 ? 1 : 0;
        show("  of the signal that marks them", NAN, spectral_energy(alone.graph, marks).mean_frequency);
        if (size == 1) continue;
        double recovered = 0;
        double scales = 0;
        for (const AnomalousGroup& group : found.groups) {
            const Node first = *std::ranges::max_element(group.nodes, {}, [&](Node u) { return planted.sizes[u]; });
            const Index shared =
                std::ranges::count_if(group.nodes, [&](Node u) { return planted.groups[u] == planted.groups[first]; });
            if (planted.sizes[first] != size || 3 * shared < size + std::ssize(group.nodes)) continue;
            ++recovered;
            scales += group.scale;
        }
        show(detail::concat("  of ", count, " groups, those found with a Jaccard index of 0.5"), NAN, recovered);
        show("  their mean scale", NAN, scales / recovered);
    }
    supervised("cora, injected", {{planted.graph, planted.features}, planted.sizes});
}

}  // namespace

void classification(const Data& data) {
    for (const std::string name : {"cora", "citeseer", "pubmed"}) {
        if (!data.wants(name)) continue;
        const NodeSet set = read_node_set(data.folder / name);
        compare(name + ", 2 labels a class", set, {"linear", "mlp", "gcn"}, 20,
                [&](std::uint64_t seed) { return random_parts(set.classes, 2, seed); });
        compare(name + ", public split", set, {"linear", "mlp", "gcn"}, 4,
                [&](std::uint64_t) { return public_parts(data.folder / name, set.data.graph); });
    }
    for (const int labels : {20, 200}) {
        if (!data.wants("chameleon")) continue;
        const NodeSet set = read_node_set(data.folder / "chameleon");
        compare(detail::concat("chameleon, ", labels, " labels a class"), set, {"linear", "mlp", "pagerank", "heat"}, 6,
                [&](std::uint64_t seed) { return random_parts(set.classes, labels, seed); });
    }
    if (data.wants("acm")) papers(data.folder / "acm");
}

void texts(const Data& data) {
    for (const std::string name : {"r8", "mr"}) {
        if (!data.wants(name)) continue;
        const NodeSet set =
            with_classes(data.folder / name, text_graph(read_documents(data.folder / name / "documents.txt")));
        compare(name, set, {"linear"}, 1,
                [&](std::uint64_t) { return public_parts(data.folder / name, set.data.graph); });
    }
}

void anomaly_tables(const Data& data) {
    if (data.wants("cora")) injected(read_node_set(data.folder / "cora"));
    for (const auto& [name, published] :
         {std::pair{"inj_cora", 0.876}, {"reddit", 0.58}, {"disney", 0.768}, {"books", 0.657}, {"enron", 0.809}}) {
        if (!data.wants(name)) continue;
        const NodeSet set = read_node_set(data.folder / name);
        unsupervised(name, published, set, anomalies(set.data.graph, set.data.features).scores);
    }
    if (data.wants("reddit")) supervised("reddit", read_node_set(data.folder / "reddit"));
}

}  // namespace reproduce
