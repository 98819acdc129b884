/// The sparse and the tall-skinny kernels, beside other libraries on the same memory.
#include <meander/linalg/detail/orthonormalize.hpp>
#include <meander/linalg/sparse.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

#ifdef MEANDER_BENCH_GRAPHBLAS
extern "C" {
#include <GraphBLAS.h>
}
#endif
#ifdef MEANDER_BENCH_MKL
#include <mkl_spblas.h>
#endif

#include "support.hpp"

namespace {

using namespace meander;
using FloatSparse = Eigen::SparseMatrix<float, Eigen::RowMajor>;
using AlignedBlock = Eigen::Map<Matrix<float>, Eigen::Aligned64>;

bool close(const AlignedBlock& a, const AlignedBlock& b) {
    return (a - b).cwiseAbs().maxCoeff() <= 1e-4F * b.cwiseAbs().maxCoeff();
}

#ifdef MEANDER_BENCH_GRAPHBLAS
double time_graphblas(const FloatSparse& sparse, const AlignedBlock& in, AlignedBlock& out, int runs) {
    [[maybe_unused]] static const GrB_Info started = GrB_init(GrB_BLOCKING);
    const std::vector<GrB_Index> offsets(sparse.outerIndexPtr(), sparse.outerIndexPtr() + sparse.rows() + 1);
    const std::vector<GrB_Index> columns(sparse.innerIndexPtr(), sparse.innerIndexPtr() + sparse.nonZeros());
    GrB_Matrix a = nullptr;
    GrB_Matrix x = nullptr;
    GrB_Matrix y = nullptr;
    GrB_Matrix_import_FP32(&a, GrB_FP32, sparse.rows(), sparse.cols(), offsets.data(), columns.data(),
                           sparse.valuePtr(), offsets.size(), columns.size(), columns.size(), GrB_CSR_FORMAT);
    GrB_Index bytes = in.size() * sizeof(float);
    const auto make_full = [&](GrB_Matrix& matrix, const float* from) {
        void* values = std::calloc(in.size(), sizeof(float));  // GraphBLAS takes it over.
        if (from != nullptr) std::memcpy(values, from, bytes);
        GrB_Matrix_new(&matrix, GrB_FP32, in.rows(), in.cols());
        GxB_Matrix_pack_FullR(matrix, &values, bytes, false, nullptr);
    };
    make_full(x, in.data());
    make_full(y, nullptr);
    // Accumulating into a full matrix is its fastest path.
    const double seconds = bench::best_seconds(
        runs, [&] { GrB_mxm(y, nullptr, GrB_PLUS_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, a, x, nullptr); });
    void* values = nullptr;
    bool uniform = false;
    GxB_Matrix_unpack_FullR(y, &values, &bytes, &uniform, nullptr);
    out = Eigen::Map<Matrix<float>>(static_cast<float*>(values), in.rows(), in.cols()) / runs;
    std::free(values);
    for (GrB_Matrix matrix : {a, x, y}) GrB_Matrix_free(&matrix);
    return seconds;
}
#endif

#ifdef MEANDER_BENCH_MKL
double time_mkl(FloatSparse sparse, const AlignedBlock& in, AlignedBlock& out, int runs) {
    const auto rows = static_cast<MKL_INT>(in.rows());
    const auto cols = static_cast<MKL_INT>(in.cols());
    const matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};
    sparse_matrix_t a = nullptr;
    mkl_sparse_s_create_csr(&a, SPARSE_INDEX_BASE_ZERO, rows, rows, sparse.outerIndexPtr(), sparse.outerIndexPtr() + 1,
                            sparse.innerIndexPtr(), sparse.valuePtr());
    mkl_sparse_set_mm_hint(a, SPARSE_OPERATION_NON_TRANSPOSE, general, SPARSE_LAYOUT_ROW_MAJOR, cols, 1000);
    mkl_sparse_optimize(a);
    const double seconds = bench::best_seconds(runs, [&] {
        mkl_sparse_s_mm(SPARSE_OPERATION_NON_TRANSPOSE, 1, a, general, SPARSE_LAYOUT_ROW_MAJOR, in.data(), cols, cols,
                        0, out.data(), cols);
    });
    mkl_sparse_destroy(a);
    return seconds;
}
#endif

void sparse_times_dense(benchmark::State& state, const Graph& graph, Index cols, bool weighted) {
    Workspace workspace;
    auto matrix = std::make_shared<SparseMatrix>(graph.adjacency());
    Random random(1);
    for (double& value : std::span(matrix->valuePtr(), matrix->nonZeros()))
        value *= weighted ? 1 + random.uniform() : 1;
    const SparseOperator ours(matrix);
    const FloatSparse theirs = matrix->cast<float>();
    const Index n = graph.size();
    const detail::Scratch<float> blocks(workspace, 3 * n, cols);
    detail::set_random(blocks, 1, workspace);
    const AlignedBlock in(blocks.row(0), n, cols);
    const AlignedBlock result(blocks.row(n), n, cols);
    AlignedBlock reference(blocks.row(2 * n), n, cols);

    const int runs = n < 100'000 ? 100 : 4;
    const double seconds =
        bench::measure(state, runs, [&] { ours.apply(blocks.middle_rows(0, n), blocks.middle_rows(n, n), workspace); });
    const auto compare = [&](const std::string& baseline, double baseline_seconds) {
        state.counters["x_" + baseline] = baseline_seconds / seconds;
        bench::verify(state, close(result, reference), baseline);
    };
    compare("eigen", bench::best_seconds(runs, [&] { reference.noalias() = theirs * in; }));
#ifdef MEANDER_BENCH_GRAPHBLAS
    compare("graphblas", time_graphblas(theirs, in, reference, runs));
#endif
#ifdef MEANDER_BENCH_MKL
    compare("mkl", time_mkl(theirs, in, reference, runs));
#endif
    // Every gathered row counts, so rows that come from a cache take this above 1.
    const auto traffic = static_cast<double>(4 * (matrix->nonZeros() * (cols + (weighted ? 2 : 1)) + n * cols));
    state.counters["bandwidth_share"] = traffic / seconds / bench::memory_bandwidth();
}

/// The solver's step: project a block of 16 out of a basis of 240.
void projection(benchmark::State& state, const Graph& graph) {
    Workspace workspace;
    const detail::Scratch<float> basis(workspace, graph.size(), 240);
    const detail::Scratch<float> block(workspace, graph.size(), 16);
    detail::set_random(basis, 1, workspace);
    detail::set_random(block, 2, workspace);
    combine(1 / std::sqrt(graph.size()), basis, 0, basis, basis, workspace);
    const Eigen::MatrixXf their_basis = basis.eigen();
    Eigen::MatrixXf their_block = block.eigen();
    constexpr int runs = 5;
    const double seconds = bench::measure(state, runs, [&] { detail::project_out(basis, block, workspace); });
    const double baseline = bench::best_seconds(runs, [&] {
        const Eigen::MatrixXf along = their_basis.transpose() * their_block;
        their_block.noalias() -= their_basis * along;
    });
    state.counters["x_eigen"] = baseline / seconds;
    const auto entries = static_cast<double>(basis.rows() * basis.cols());
    state.counters["arithmetic_share"] =
        4 * entries * static_cast<double>(block.cols()) / seconds / bench::arithmetic_limit();
    state.counters["bandwidth_share"] = 2 * entries * sizeof(float) / seconds / bench::memory_bandwidth();
    bench::verify(state, their_block.isApprox(block.eigen(), 1e-4F), "projection");
}

/// Sixteen rows of the autocovariance, beside multiplying unit vectors.
void walk_rows(benchmark::State& state, const Graph& graph) {
    Workspace workspace;
    const auto similarity = autocovariance(standard_walk(graph));
    const std::vector<Node> nodes = all_nodes(detail::row_block);
    const detail::Scratch<float> units(workspace, graph.size(), detail::row_block);
    const detail::Scratch<float> ours(workspace, graph.size(), detail::row_block);
    const detail::Scratch<float> theirs(workspace, graph.size(), detail::row_block);
    Workspace one_thread(1);  // Each thread of a ranking has its own block.
    const double seconds = bench::measure(state, 5, [&] { detail::rows_of(similarity, nodes, ours, one_thread); });
    detail::set_units(nodes, units, workspace);
    state.counters["x_products"] =
        bench::best_seconds(5, [&] { similarity.apply(units, theirs, one_thread); }) / seconds;
    bench::verify(state, ours.eigen().isApprox(theirs.eigen(), 1e-4F), "rows");
}

void limits(benchmark::State& state, const Graph& /*none*/) {
    bench::measure(state, 1, [&] {
        state.counters["GB_per_s"] = bench::memory_bandwidth() / 1e9;
        state.counters["GFLOP_per_s"] = bench::arithmetic_limit() / 1e9;
    });
}

const bench::Suite kernels([] {
    bench::add("limits", {"none"}, limits);
    bench::add("walk_rows", {"file", "10k", "1M"}, walk_rows);
    for (const std::string graph : {"file", "10k", "1M"}) {
        for (const bool weighted : {false, true}) {
            for (const Index cols : {16, 32, 128}) {
                bench::add(
                    detail::concat(weighted ? "spmm_weighted/" : "spmm/", cols), {graph},
                    [=](benchmark::State& state, const Graph& g) { sparse_times_dense(state, g, cols, weighted); });
            }
        }
    }
    bench::add("projection", {"10k", "100k", "1M"}, projection);
});

}  // namespace
