/// mpiexec -n 4 meander-mpi-embed EDGES --dim 128 -o out.npy [PETSc's and SLEPc's options]
#include <sys/resource.h>

#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>

#include <meander/distributed/embed.hpp>
#include <meander/distributed/graph.hpp>
#include <meander/distributed/output.hpp>

#include "../cli/spelling.hpp"

namespace {

using namespace meander;

struct Request {
    std::string edges;
    std::string output;
    std::string similarity;
    std::optional<double> time;
    std::optional<Index> dimensions;
    bool average = false;
    std::optional<double> tolerance;
    ReadOptions reading;
    EmbedOptions options;
};

void declare(CLI::App& app, Request& request) {
    app.footer("Options for PETSc and SLEPc, such as -eps_monitor, may follow EDGES.");
    app.add_option("EDGES", request.edges, "An edge list with integer ids, which all ranks can read")->required();
    app.add_option("-o,--output", request.output, "A .npy file; the ids go beside it")->required();
    app.add_option("--similarity", request.similarity,
                   "Factorize this in place of the default: autocovariance, or pole for a signed graph")
        ->check(CLI::IsMember({"autocovariance", "pole"}));
    app.add_option("--dim", request.dimensions, "128, or 40 for pole")->check(CLI::Range(1, 100'000));
    app.add_option("--time", request.time, "Walk length: 3, or 3.16 for pole")->check(CLI::Range(1e-9, 1e4));
    app.add_flag("--average", request.average, "The mean over all times up to that");
    app.add_option("--tolerance", request.tolerance, "Of each eigenpair's residual");
    app.add_option("--seed", request.options.seed, "The same seed gives the same result, but for rounding");
    app.add_flag("--unweighted", request.reading.unweighted, "Ignore the weights");
    app.add_option("--weight-column", request.reading.weight_column, "The column of weights, by name or from 1");
    app.add_option("--source-column", request.reading.source_column, "The column of sources");
    app.add_option("--target-column", request.reading.target_column, "The column of targets");
    app.add_flag_callback("--no-bipartite", [&] { request.reading.bipartite = false; }, "Equal ids are one node");
    app.add_flag_callback("--header", [&] { request.reading.table.header = true; }, "The first row names the columns");
    app.add_flag_callback("--no-header", [&] { request.reading.table.header = false; }, "The first row is an edge");
}

void run(Request request, std::ostream& log) {
    const double start = MPI_Wtime();
    const bool is_pole = request.similarity == "pole";
    EmbedOptions& options = request.options;
    options.dimensions = request.dimensions.value_or(is_pole ? pole_dimensions : options.dimensions);
    if (request.average || !request.similarity.empty()) options.average = request.average;
    options.tolerance = request.tolerance;
    if (request.time) options.time = static_cast<int>(*request.time);
    if (!is_pole && request.time != options.time) throw InvalidInput("--time counts whole steps for autocovariance");

    distributed::EmbeddingFile file(PETSC_COMM_WORLD, request.output);
    const distributed::Graph graph = distributed::read_graph(PETSC_COMM_WORLD, request.edges, request.reading);
    PetscInt nodes = 0;
    MatGetSize(graph.adjacency.get(), &nodes, nullptr);
    MatInfo size{};
    MatGetInfo(graph.adjacency.get(), MAT_GLOBAL_SUM, &size);
    log << "read " << nodes << " nodes and " << std::llround(size.nz_used) << " matrix entries, " << graph.layout
        << ", in " << MPI_Wtime() - start << " s\n";

    const auto by_pole = [&] {
        const auto walk = continuous_walk(distributed::signed_walk(graph.adjacency.get()));
        return distributed::factorize(
            PETSC_COMM_WORLD, pole(walk, {.time = request.time.value_or(pole_time), .average = request.average}),
            {.dimensions = options.dimensions,
             .tolerance = request.tolerance.value_or(FactorizeOptions().tolerance),
             .seed = options.seed});
    };
    const Embedding<float> embedding =
        is_pole ? by_pole() : distributed::embed(graph.adjacency.get(), options, graph.ids);
    file.write(graph.ids, embedding.vectors);
    if (embedding.values[0] <= 0) log << "no eigenvalue is positive, so every vector is zero; try another --time\n";

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    double peak = static_cast<double>(usage.ru_maxrss) * 1024 / 1e9;
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD);
    log << "wrote " << request.output << " after " << MPI_Wtime() - start << " s, with at most " << peak
        << " GB on a rank; the columns' strengths go from " << embedding.values[0] << " to "
        << embedding.values[options.dimensions - 1] << '\n';
}

/// Every rank comes to the same status, and rank 0 says why.
int run_and_report(int argc, char** argv) {
    int rank = 0;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    std::ostream silent(nullptr);
    std::ostream& log = rank == 0 ? std::cerr : silent;
    CLI::App app("Embeds a graph on several machines", "meander-mpi-embed");
    try {
        Request request;
        declare(app, request);
        app.parse(argc, argv);
        run(request, log);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error, rank == 0 ? std::cout : silent, log) == 0 ? 0 : 2;
    } catch (const distributed::EngineError&) {
        throw;
    } catch (const Error& error) {
        const auto exists = [&](const std::string& flag) { return app.get_option_no_throw(flag) != nullptr; };
        log << "meander-mpi-embed: " << cli::with_flags(error.what(), exists) << '\n';
        return 1;
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const auto is_petscs = [](std::string_view word) {
        return word.size() > 2 && word[0] == '-' && word[1] >= 'a' && word[1] <= 'z';
    };
    std::vector<char*> own{argv[0]};
    std::vector<char*> theirs{argv[0]};
    for (int k = 1; k < argc; ++k)
        (is_petscs(argv[k]) || (argv[k][0] != '-' && is_petscs(argv[k - 1])) ? theirs : own).push_back(argv[k]);
    auto count = static_cast<int>(theirs.size());
    theirs.push_back(nullptr);
    char** words = theirs.data();
    if (SlepcInitialize(&count, &words, nullptr, nullptr) != 0) return 1;
    PetscPushErrorHandler(PetscReturnErrorHandler, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then shows as a failed write.
    const int status = run_and_report(static_cast<int>(own.size()), own.data());
    SlepcFinalize();
    return status;
} catch (const std::exception& error) {
    std::cerr << "meander-mpi-embed: " << error.what() << '\n';
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
