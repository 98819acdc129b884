#include <Eigen/Eigenvalues>

#include <meander/anomaly/detail/wavelet_pass.hpp>
#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/energy.hpp>
#include <meander/anomaly/model_file.hpp>
#include <meander/graph/injected.hpp>
#include <meander/graph/planted.hpp>

#include "support/attributed.hpp"
#include "support/gradients.hpp"
#include "support/graphs.hpp"

namespace {

InjectedGraph injected_example() {
    const PlantedGraph planted = unequal_blocks(std::vector(8, 100), 0.06, 0.0005);
    return inject_anomalies(planted.graph, noisy_features(planted.groups, 16, 5),
                            {.groups = {{20, 1}, {2, 8}, {1, 30}}});
}

}  // namespace

TEST_CASE("wavelets and energies agree with the Laplacian's eigenvectors") {
    const Graph graph = karate_club().graph;
    const Eigen::MatrixXd adjacency = graph.adjacency();
    const Eigen::VectorXd scales = adjacency.rowwise().sum().cwiseSqrt().cwiseInverse();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum(
        Eigen::MatrixXd::Identity(34, 34) - scales.asDiagonal() * adjacency * scales.asDiagonal());
    const Eigen::ArrayXd half = spectrum.eigenvalues() / 2;
    Workspace workspace(1);
    Matrix<double> signal(34, 2);
    detail::set_random(view(signal), 1, workspace);
    const Eigen::MatrixXd amplitudes = spectrum.eigenvectors().transpose() * signal;

    Matrix<double> bands(34, 8);
    FilterBank(detail::SymmetricForm(standard_walk(graph)), beta_wavelets(3))
        .analyze(signal, all_nodes(34), view(bands), workspace);
    for (int p = 0; p <= 3; ++p) {
        const Eigen::VectorXd response = half.abs().pow(p) * (1 - half).pow(3 - p) / (2 * std::beta(p + 1, 4 - p));
        CHECK(bands.middleCols(2 * static_cast<Index>(p), 2)
                  .isApprox(spectrum.eigenvectors() * response.asDiagonal() * amplitudes));
    }
    const Eigen::ArrayXd shares = amplitudes.rowwise().squaredNorm() / amplitudes.squaredNorm();
    const SpectralEnergy energy =
        spectral_energy(graph, converted<float>(view(signal), workspace), {.bands = 3, .steps = 400});
    for (int band = 0; band < 3; ++band)
        CHECK_NEAR(energy.shares[band], ((3 * half).abs().floor() == band).select(shares, 0).sum(), 2e-3);
    CHECK_NEAR(energy.mean_frequency, 2 * (shares * half).sum(), 1e-6);
}

TEST_CASE("injected anomalies of each size are found, and groups come with their scales") {
    const InjectedGraph data = injected_example();
    const Anomalies found = anomalies(data.graph, data.features, {.threads = 1});
    double smaller_scale = 0;
    for (const Node size : {1, 8, 30}) {
        std::vector<Node> classes = data.sizes;
        for (Node& own : classes) own = own == 0 || own == size ? own : -1;
        CHECK(roc_auc(found.scores, classes) > 0.96);
        if (size == 1) continue;
        const auto best = std::ranges::max_element(found.groups, {}, [&](const AnomalousGroup& group) {
            return std::ranges::count_if(group.nodes, [&](Node u) { return data.sizes[u] == size; });
        });
        REQUIRE(best != found.groups.end());
        CHECK_NEAR(static_cast<double>(best->nodes.size()) / size, 1, 0.26);
        CHECK(best->scale > std::exchange(smaller_scale, best->scale));
    }
    CHECK(anomalies(data.graph, data.features, {.threads = 3}).scores == found.scores);
}

TEST_CASE("the wavelet network's gradient, training and file") {
    const PlantedGraph club = karate_club();
    const Features features = noisy_features(club.groups, 4, 1);
    Workspace workspace(1);
    Random random(1);
    detail::WaveletNetwork<double> network(beta_wavelets(2), 4, 6, random);
    detail::WaveletPass<double> pass(club.graph, features, detail::FeatureScaling::of(features), network.filters,
                                     workspace);
    check_gradients(network.parameters(),
                    [&] { return pass.backpropagate(network, std::vector{1, 8, 20, 33}, std::vector{0, 0, 0, 1}); });

    const InjectedGraph data = injected_example();
    const NodeSplit split = split_nodes(data.sizes, 0.6);
    const WaveletModel model =
        train_wavelet_network(data.graph, data.features, detail::only_at(data.sizes, split.train),
                              {.width = 16, .epochs = 40})
            .model;
    const std::vector<double> scores = anomalies(model, data.graph, data.features).scores;
    CHECK(roc_auc(scores, detail::only_at(data.sizes, split.held_out)) > 0.97);
    // The surprises that it is given find those by themselves, so it must also learn what they do not show.
    std::vector<Node> marked(data.graph.size());
    for (Node u = 0; u < data.graph.size(); ++u) marked[u] = data.features.values(u)[0] > 0.8 ? 1 : 0;
    const WaveletModel other = train_wavelet_network(data.graph, data.features, detail::only_at(marked, split.train),
                                                     {.width = 16, .epochs = 40})
                                   .model;
    CHECK(roc_auc(anomalies(other, data.graph, data.features).scores, detail::only_at(marked, split.held_out)) > 0.85);
    CHECK(anomalies(parse_model<WaveletModel>({"model", model_bytes(model)}), data.graph, data.features).scores ==
          scores);
    CHECK_ERROR(InvalidInput, "one kind", train_wavelet_network(club.graph, features, std::vector(34, 0)));
    CHECK_ERROR(FileError, "'gcn'", parse_model<WaveletModel>({"model", detail::ModelWriter("gcn").bytes()}));
}

TEST_CASE("constant features on awkward graphs give finite scores") {
    for (const auto& [name, graph] : awkward_graphs(40)) {
        CAPTURE(name);
        if (graph.size() == 0) continue;
        const std::vector<double> scores = anomalies(graph, Eigen::MatrixXd::Ones(graph.size(), 2)).scores;
        CHECK(std::ranges::all_of(scores, [](double score) { return score >= 0 && score < 100; }));
    }
}

TEST_CASE("anomaly detection can be cancelled") {
    const PlantedGraph club = karate_club();
    const Features features = noisy_features(club.groups, 3, 1);
    CHECK_CANCELS(anomalies(club.graph, features, {.progress = cancel}));
    CHECK_CANCELS(train_wavelet_network(club.graph, features, club.groups, {.progress = cancel}));
    CHECK_CANCELS(spectral_energy(club.graph, detail::feature_signal(features), {.progress = cancel}));
}

TEST_CASE("the normal class goes by its name, not by its position") {
    const auto classes_of = [](std::vector<std::string> names, std::string_view normal = {}) {
        Labels labels = Labels::from_groups(std::vector{0, 1, 2, -1});
        labels.classes = std::move(names);
        return anomaly_classes(labels, normal);
    };
    CHECK(classes_of({"fraud", "Normal", "unknown"}) == std::vector{1, 0, -1, -1});
    CHECK(classes_of({"benign", "normal", "Trojan"}) == std::vector{0, 0, 1, -1});
    CHECK(classes_of({"0", "1", "2"}) == std::vector{0, 1, 1, -1});
    CHECK_ERROR(InvalidInput, "'-1' may be normal", classes_of({"-1", "0", "1"}));
    CHECK_ERROR(InvalidInput, "'cleared' may be normal", classes_of({"cleared", "fraud", "normal"}));
    CHECK(classes_of({"-1", "0", "1"}, "1") == std::vector{1, 1, 0, -1});
    CHECK_ERROR(InvalidInput, "`normal`", classes_of({"a", "b", "c"}));
}

TEST_CASE("a group's score is the mean of its members'") {
    const InjectedGraph data = injected_example();
    const Anomalies found = anomalies(data.graph, data.features, {.seed = 3});
    CHECK(found.choices.seed == 3);
    CHECK(anomalies(data.graph, {}, {.seed = 4}).choices.seed == 4);
    REQUIRE_FALSE(found.groups.empty());
    for (const AnomalousGroup& group : found.groups) {
        double total = 0;
        for (const Node u : group.nodes) total += found.scores[u];
        CHECK_NEAR(group.score, total / static_cast<double>(group.nodes.size()), 1e-9);
    }
}

TEST_CASE("a model reports its AUC, and learns how far normal measurements stray") {
    const Graph graph = random_graph(200, 600, 0, 1);
    Eigen::MatrixXd rows(200, 1);
    std::vector<Node> classes;
    for (Node u = 0; u < 200; ++u) rows(u, 0) = classes.emplace_back(u % 5 == 0 ? 1 : 0) + 0.01 * (u % 7);
    const WaveletTraining plain = train_wavelet_network(graph, rows, classes, {.width = 8, .epochs = 60});
    CHECK(plain.validation_auc > 0.9);
    CHECK(plain.model.largest == detail::usual_range);
    for (const Node normal : {51, 102, 153}) rows(normal, 0) = 1e4;
    CHECK(train_wavelet_network(graph, rows, classes, {.width = 8, .epochs = 1}).model.largest >
          5 * detail::usual_range);
}
