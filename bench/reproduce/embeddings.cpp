/// The default embedding beside the others, on labelled graphs.
#include <array>
#include <chrono>
#include <iomanip>
#include <iostream>

#include <meander/embed/embed.hpp>
#include <meander/embed/presets.hpp>
#include <meander/eval/classification.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/similarity/ranking.hpp>

#include "tables.hpp"

namespace reproduce {
namespace {

using namespace meander;

/// Micro-F1, the share of neighbours with a common label, and seconds.
using Figures = Eigen::Array3d;

/// With a tenth of the labels, at the best of three lengths, so that no method suffers from its scale.
double best_micro_f1(Matrix<float> vectors, const Labels& labels) {
    Workspace workspace;
    double best = 0;
    for (const double length : {1.0, 2.5, 6.0}) {
        normalize_rows(view(vectors), workspace, length);
        best = std::max(best, evaluate_classification(vectors, labels, {.train = 0.1, .repeats = 3}).micro);
    }
    return best;
}

double neighbor_agreement(const Matrix<float>& vectors, const Labels& labels) {
    std::vector<Node> asked = labels.labelled_nodes();
    Random(0).shuffle(asked);
    asked.resize(std::min<std::size_t>(asked.size(), 2000));
    const std::vector<ScoredPair> pairs = nearest_neighbors(vectors, {.nodes = asked});
    const auto alike = [&](const ScoredPair& pair) {
        const std::vector<Node>& own = labels.of_node[pair.source];
        return std::ranges::find_first_of(own, labels.of_node[pair.target]) != own.end();
    };
    return static_cast<double>(std::ranges::count_if(pairs, alike)) / static_cast<double>(pairs.size());
}

Figures judge(const Labels& labels, FunctionRef<Embedding<float>()> method) {
    const auto start = std::chrono::steady_clock::now();
    const Matrix<float> vectors = method().vectors;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return {100 * best_micro_f1(vectors, labels), 100 * neighbor_agreement(vectors, labels), seconds};
}

using Row = std::array<Figures, 4>;

void print(std::string_view name, const Row& row) {
    std::cout << "| " << name << std::fixed;
    for (const Figures& cell : row)
        std::cout << " | " << std::setprecision(1) << cell[0] << " / " << cell[1] << " / " << std::setprecision(2)
                  << cell[2];
    std::cout << " |" << std::defaultfloat << '\n' << std::flush;
}

void compare_on(const Data& data, std::initializer_list<std::string> sets) {
    Row mean;
    mean.fill(Figures::Zero());
    const auto count = std::ranges::count_if(sets, [&](const std::string& set) { return data.wants(set); });
    for (const std::string& set : sets) {
        if (!data.wants(set)) continue;
        const bool mail = set == "email-eu-core";
        const Graph graph = read_graph(data.folder / set / (mail ? "email-Eu-core.txt" : "edges.txt"));
        const char* const file = mail               ? "email-Eu-core-department-labels.txt"
                                 : set == "airport" ? "countries.txt"
                                                    : "labels.txt";
        const Labels labels = read_labels(data.folder / set / file, graph.names());
        const Row row{judge(labels, [&] { return embed(graph); }),
                      judge(labels, [&] { return embed(graph, {.time = 3}); }),
                      judge(labels, [&] { return netmf(graph); }), judge(labels, [&] { return deepwalk(graph); })};
        print(set, row);
        for (std::size_t k = 0; k < row.size(); ++k) mean[k] += row[k] / static_cast<double>(count);
    }
    if (count > 1) print("**Mean**", mean);
}

}  // namespace

void default_embedding(const Data& data) {
    std::cout << "| | Default | Exact autocovariance | NetMF | DeepWalk |\n| --- | --- | --- | --- | --- |\n";
    compare_on(data, {"cora", "citeseer", "lastfm", "ppi", "wikipedia", "flickr", "blogcatalog", "pubmed", "facebook",
                      "dblp-citations"});
    compare_on(data, {"photo", "computers", "airport", "email-eu-core", "chameleon"});
}

}  // namespace reproduce
