/// Runs under mpiexec. Every rank makes the same checks, on files that rank 0 writes.
#include <Eigen/Eigenvalues>

#include <meander/distributed/embed.hpp>
#include <meander/distributed/graph.hpp>
#include <meander/distributed/output.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/similarity/similarity.hpp>

#include "support/graphs.hpp"

#ifdef MEANDER_DATA_DIR
#include "support/data.hpp"
#endif

namespace {

namespace cluster = meander::distributed;
using Path = std::filesystem::path;

struct Engine {
    Engine() noexcept { SlepcInitializeNoArguments(); }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() { SlepcFinalize(); }
};
const Engine engine;

class SharedFolder {
public:
    SharedFolder() : path_((own_ / "").string()) { cluster::detail::broadcast(PETSC_COMM_WORLD, path_, 0); }
    SharedFolder(const SharedFolder&) = delete;
    SharedFolder& operator=(const SharedFolder&) = delete;
    ~SharedFolder() { MPI_Barrier(PETSC_COMM_WORLD); }

    [[nodiscard]] Path operator/(std::string_view name) const { return Path(path_) / name; }

    [[nodiscard]] Path holding(std::string_view text) const {
        MPI_Barrier(PETSC_COMM_WORLD);
        cluster::detail::together(PETSC_COMM_WORLD, [&] { write_file(own_ / "edges.txt", text); });
        return *this / "edges.txt";
    }

private:
    TemporaryFolder own_;
    std::string path_;
};

std::string text_of(const Graph& graph) {
    std::string text;
    const EdgeList edges = graph.edges();
    for (Index e = 0; e < edges.size(); ++e)
        text += concat(3 * edges.pairs[e].source, ' ', 3 * edges.pairs[e].target, ' ', edges.weights[e], '\n');
    return text;
}

/// The whole embedding of a file, as each back end computes it.
using BackEnd = Embedding<double> (*)(const Path& edges, bool by_pole, const FactorizeOptions& options);

Embedding<double> on_one_machine(const Path& edges, bool by_pole, FactorizeOptions const& options) {
    const Graph graph = read_graph(edges, {.threads = 1});
    return by_pole ? factorize<double>(pole(graph), options)
                   : factorize<double>(autocovariance(standard_walk(graph)), options);
}

Embedding<double> on_all_ranks(const Path& edges, bool by_pole, const FactorizeOptions& options) {
    const SharedFolder folder;
    const cluster::Graph graph = cluster::read_graph(PETSC_COMM_WORLD, edges);
    Mat matrix = graph.adjacency.get();
    Embedding<double> embedding =
        by_pole ? cluster::factorize<double>(PETSC_COMM_WORLD, cluster::pole(matrix), options)
                : cluster::factorize<double>(PETSC_COMM_WORLD, autocovariance(cluster::standard_walk(matrix)), options);
    cluster::EmbeddingFile(PETSC_COMM_WORLD, folder / "out.npy").write(graph.ids, embedding.vectors);
    const NamedVectors<double> stored = read_embedding<double>(folder / "out.npy");
    CHECK(stored.names == read_graph(edges, {.threads = 1}).names());
    embedding.vectors = stored.vectors;
    return embedding;
}

}  // namespace

TEST_CASE("the default embedding on all ranks is that of one machine") {
    const SharedFolder folder;
    EdgeList edges = block_model({.nodes = 200, .edges = 1500, .blocks = 4}).graph.edges();
    const int heaviest = GENERATE(1, 50);
    Random random(1);
    for (double& weight : edges.weights) weight = 1 + random.below(heaviest);
    const Path path = folder.holding(text_of(Graph(NodeNames::numbered(200), edges)));
    const cluster::Graph spread = cluster::read_graph(PETSC_COMM_WORLD, path);
    const Embedding<float> part = cluster::embed(spread.adjacency.get(), {.dimensions = 8}, spread.ids);
    const Graph graph = read_graph(path, {.threads = 1});
    const Embedding<float> whole = embed(graph, {.dimensions = 8, .threads = 1});
    const auto row_of = [&](Index own) { return whole.vectors.row(graph.names().at(concat(spread.ids[own]))); };
    for (Index u = 0; u < part.vectors.rows(); ++u)
        CHECK_NEAR(part.vectors.row(0).dot(part.vectors.row(u)), row_of(0).dot(row_of(u)), 1e-2);
}

TEST_CASE("both back ends give the leading eigenpairs, repeated ones too") {
    const BackEnd back_end = GENERATE(as<BackEnd>(), on_one_machine, on_all_ranks);
    const SharedFolder folder;
    auto graphs = awkward_graphs(60);
    graphs.emplace_back("eight equal cycles", disjoint_union(std::vector(8, cycle_graph(21))));
    graphs.emplace_back("signed", polarized_graph({.nodes = 80, .edges = 400, .blocks = 2}).graph);
    for (const auto& [name, made] : graphs) {
        if (made.edge_count() == 0) continue;
        CAPTURE(name);
        const Path path = folder.holding(text_of(made));
        const Graph graph = read_graph(path);
        const bool by_pole = graph.negative_edge().has_value();
        const Embedding<double> found = back_end(path, by_pole, {.dimensions = 12, .tolerance = 1e-6, .threads = 1});
        const Eigen::MatrixXd dense = by_pole ? similarity_matrix<double>(pole(graph))
                                              : similarity_matrix<double>(autocovariance(standard_walk(graph)));
        Eigen::VectorXd expected = Eigen::VectorXd::Zero(std::max<Index>(12, dense.rows()));
        expected.head(dense.rows()) =
            Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(dense, Eigen::EigenvaluesOnly).eigenvalues();
        std::ranges::sort(expected, std::greater<>());
        const double margin = 1e-5 * dense.norm() + 1e-14;
        CHECK_NEAR((found.values - expected.head(12)).norm(), 0, margin);
        const Eigen::MatrixXd vectors = found.vectors / found.scale;
        CHECK_NEAR((dense * vectors - vectors * found.values.asDiagonal()).norm(), 0, margin);
        CHECK_NEAR((vectors.transpose() * vectors - Eigen::MatrixXd(found.values.cwiseMax(0).asDiagonal())).norm(), 0,
                   margin);
    }
}

TEST_CASE("an untidy file gives the same vectors, signs and scale included") {
    const SharedFolder folder;
    std::string text = "\xef\xbb\xbfRoutes\r\nsource;target;weight\r\n900;900;0\r\n";
    Random random(1);
    for (int row = 0; row < 300; ++row)
        text += concat(random.below(20), ';', random.below(20), ';', random.below(4), row % 2 == 0 ? ",5" : "", "\r\n",
                       row % 50 == 0 ? "# note\r\n\r\n" : "");
    for (const std::string& each : {text + "1;2;3", std::string("1 2\n2 1\n2 3\n1 2\n3 4\n4 5\n3 5\n5 6\n6 7\n7 8")}) {
        const Path path = folder.holding(each);
        const FactorizeOptions options{.dimensions = 2, .tolerance = 1e-9, .threads = 1};
        CHECK(on_all_ranks(path, false, options).vectors.isApprox(on_one_machine(path, false, options).vectors, 1e-6));
    }
}

TEST_CASE("ranks get about equal shares of the edges") {
    const SharedFolder folder;
    const Graph graph = disjoint_union({complete_graph(60), path_graph(400)});
    const cluster::Graph spread = cluster::read_graph(PETSC_COMM_WORLD, folder.holding(text_of(graph)));
    MatInfo own;
    MatGetInfo(spread.adjacency.get(), MAT_LOCAL, &own);
    CHECK(own.nz_used <=
          1.5 * static_cast<double>(graph.adjacency().nonZeros()) / cluster::detail::ranks_in(PETSC_COMM_WORLD));
}

TEST_CASE("a fault on one rank reaches all") {
    const SharedFolder folder;
    const std::string good = text_of(path_graph(100));
    const auto read = [&](const std::string& last_line) {
        return cluster::read_graph(PETSC_COMM_WORLD, folder.holding(good + last_line));
    };
    CHECK_ERROR(FileError, "line 100: the weight 'x'", read("1 2 x"));
    CHECK_ERROR(FileError, "'ann' is not a plain integer", read("1 ann 1"));
    CHECK_ERROR(FileError, "indices of this PETSc", read("1 99999999999999999999 1"));
    CHECK_ERROR(InvalidInput, "need POLE", cluster::embed(read("297 300 -1").adjacency.get()));
    CHECK_ERROR(FileError, "cannot read", cluster::read_graph(PETSC_COMM_WORLD, folder / "absent"));
    CHECK_ERROR(FileError, "cannot write", cluster::EmbeddingFile(PETSC_COMM_WORLD, folder / "absent/out.npy"));
    const cluster::Graph graph = read("");
    const bool last = cluster::detail::rank_in(PETSC_COMM_WORLD) + 1 == cluster::detail::ranks_in(PETSC_COMM_WORLD);
    CHECK_ERROR(Cancelled, "",
                cluster::embed(graph.adjacency.get(), {.progress = [=](const Progress&) { return !last; }}));
    MatSetValue(graph.adjacency.get(), 0, 1, 9, INSERT_VALUES);
    MatAssemblyBegin(graph.adjacency.get(), MAT_FINAL_ASSEMBLY);
    MatAssemblyEnd(graph.adjacency.get(), MAT_FINAL_ASSEMBLY);
    CHECK_ERROR(InvalidInput, "not symmetric", cluster::embed(graph.adjacency.get()));
}

#ifdef MEANDER_DATA_DIR
TEST_CASE("the known eigenvalues, and the dot products of one machine", "[.data]") {
    for (const auto& [edges, values, by_pole] :
         {std::tuple{"blogcatalog/edges.txt", "blogcatalog/expected/autocovariance-t3.txt", false},
          {"wow-ep8/links/train.txt", "wow-ep8/expected/pole-train-t3.1623.txt", true}}) {
        const FactorizeOptions options{.dimensions = by_pole ? pole_dimensions : 128, .tolerance = 1e-5, .threads = 1};
        const Embedding<double> spread = on_all_ranks(data_file(edges), by_pole, options);
        const Matrix<double> single = on_one_machine(data_file(edges), by_pole, options).vectors.topRows(500);
        check_values(spread.values, values, 1e-4);
        CHECK((spread.vectors.topRows(500) * spread.vectors.topRows(500).transpose())
                  .isApprox(single * single.transpose(), 1e-4));
    }
}
#endif
