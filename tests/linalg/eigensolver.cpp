#include <meander/graph/families.hpp>
#include <meander/linalg/eigensolver.hpp>

#include "support/graphs.hpp"
#include "support/oracles.hpp"

namespace {

auto dense_operator(const Dense& matrix) {
    return FunctionOperator(matrix.rows(),
                            [&matrix]<Real Scalar>(View<const Scalar> in, View<Scalar> out, Workspace& workspace) {
                                multiply(converted<Scalar>(view(matrix), workspace), in, out, workspace);
                            });
}

/// A matrix with these eigenvalues and dense eigenvectors.
Dense with_spectrum(const Eigen::VectorXd& values) {
    const Dense axis = random_matrix(values.size(), 1, 1).normalized();
    const Dense reflection = Dense::Identity(values.size(), values.size()) - 2 * product(axis, axis.transpose());
    return product(reflection * values.asDiagonal(), reflection);
}

Eigenpairs<double> check_solution(const Dense& matrix, const EigenOptions& options) {
    Workspace workspace(2);
    Eigenpairs<double> pairs = eigenpairs(dense_operator(matrix), options, workspace);
    Eigen::VectorXd expected = oracle::eigenvalues(matrix);
    const double noise = 1e-11 * expected.cwiseAbs().maxCoeff();
    if (options.select == Select::largest_magnitude) expected = expected.cwiseAbs();
    std::sort(expected.begin(), expected.end(), std::greater());
    const Dense images = product(matrix, pairs.vectors);
    REQUIRE(std::ssize(pairs.values) == options.count);
    for (Index j = 0; j < options.count; ++j) {
        CAPTURE(j, options.count);
        const double size = std::abs(expected[j]);
        CHECK_NEAR(detail::merit(pairs.values[j], options.select), expected[j], options.tolerance / 10 * size + noise);
        const double residual = (images.col(j) - pairs.values[j] * pairs.vectors.col(j)).stableNorm();
        CHECK(residual <= 1.1 * options.tolerance * size + noise);
        CHECK_NEAR(pairs.residuals[j], residual, options.tolerance / 2 * size + noise);
        CHECK(pairs.vectors.col(j).maxCoeff() >= -pairs.vectors.col(j).minCoeff());
    }
    CHECK(max_difference(product(pairs.vectors.transpose(), pairs.vectors),
                         Dense::Identity(options.count, options.count)) < 1e-4);
    return pairs;
}

}  // namespace

TEST_CASE("each method gives the right pairs, by value and by magnitude") {
    const Select select = GENERATE(Select::largest_value, Select::largest_magnitude);
    const Dense half = random_matrix(400, 400, 1);
    const Dense matrix = half + half.transpose();
    CHECK(check_solution(matrix, {.count = 1, .select = select}).method == EigenMethod::spectra);
    CHECK(check_solution(matrix, {.count = 3, .select = select, .tolerance = 1e-9}).method == EigenMethod::spectra);
    CHECK(check_solution(matrix, {.count = 40, .select = select}).method == EigenMethod::block_lanczos);
    CHECK(check_solution(matrix, {.count = 20, .select = select, .tolerance = 1e-10}).method ==
          EigenMethod::block_lanczos);
    CHECK(check_solution(matrix, {.count = 400, .select = select}).method == EigenMethod::dense);
    check_solution(matrix.topLeftCorner(1, 1), {.count = 1, .select = select});
}

TEST_CASE("repeated eigenvalues are all found") {
    const Dense cycles = disjoint_union(std::vector(8, cycle_graph(51))).adjacency().toDense();
    for (const Index count : {2, 3, 8, 10, 30}) check_solution(cycles, {.count = count});
    check_solution(cycles, {.count = 3, .tolerance = 1e-8});
    check_solution(cycle_graph(20).adjacency().toDense(), {.count = 7});
}

TEST_CASE("more copies than the block is wide are all found") {
    const Index copies = GENERATE(17, 40, 70);
    const double repeated = GENERATE(1.02, 3.0);
    Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(900, -1, 1);
    values.head(copies).setConstant(repeated);
    CHECK(check_solution(values.asDiagonal(), {.count = copies + 5}).method != EigenMethod::dense);
}

TEST_CASE("wanted values that pass through zero are found") {
    const Dense adjacency = ring_of_cliques(100, 8).graph.adjacency().toDense();
    const Eigen::VectorXd degrees = adjacency.rowwise().sum();
    check_solution(adjacency - degrees * degrees.transpose() / degrees.sum(), {.count = 128});
}

TEST_CASE("the operator's scale does not matter") {
    const Dense matrix = with_spectrum(Eigen::VectorXd::LinSpaced(300, -1, 1));
    for (const double scale : {1e-140, 1e-18, 1e-5, 1e30}) {
        for (const Index count : {1, 12}) check_solution(scale * matrix, {.count = count});
    }
}

TEST_CASE("zero, low-rank and steeply graded operators are solved") {
    Eigen::VectorXd graded(300);
    for (Index k = 0; k < graded.size(); ++k) graded[k] = std::pow(0.4, k);
    for (const Index count : {1, 2, 20}) {
        check_solution(Dense::Zero(300, 300), {.count = count});
        check_solution(Dense::Identity(300, 300), {.count = count});
        check_solution(Dense::Ones(300, 300), {.count = count, .tolerance = 1e-8});
        check_solution(-Dense::Ones(300, 300), {.count = count});
        check_solution(with_spectrum(graded), {.count = count});
    }
}

TEST_CASE("the solver refuses what it cannot answer") {
    Workspace workspace(1);
    const Dense matrix = with_spectrum(Eigen::VectorXd::LinSpaced(400, -1, 1));
    const auto solve = [&](const Dense& m, const EigenOptions& options) {
        return eigenpairs(dense_operator(m), options, workspace);
    };
    CHECK_ERROR(InvalidInput, "401", solve(matrix, {.count = 401}));
    CHECK_ERROR(InvalidInput, "tolerance", solve(matrix, {.tolerance = 0}));
    CHECK_ERROR(InvalidInput, "not symmetric", solve(random_matrix(50, 50, 1), {}));
    CHECK_ERROR(InvalidInput, "nan", solve(Dense::Constant(5, 5, NAN), {}));
    CHECK_ERROR(NotConverged, "0 restarts", solve(matrix, {.count = 30, .tolerance = 1e-9, .max_restarts = 0}));
    for (const Index count : {1, 30}) {
        int calls = 0;
        CHECK_ERROR(Cancelled, "cancelled",
                    solve(matrix, {.count = count, .progress = [&](const Progress&) { return ++calls != 4; }}));
    }
}

TEST_CASE("a tight cluster of values is found whole, also beside far ones of either sign") {
    constexpr Index size = 3000;
    const double far = GENERATE(0.5, 1.5, 1e4);
    const Select select = GENERATE(Select::largest_value, Select::largest_magnitude);
    std::vector<double> values{far, -2 * far};
    values.resize(22, 1);
    while (std::ssize(values) < size)
        values.push_back(0.999 * std::cos(3.0 * static_cast<double>(values.size()) / size));
    const auto diagonal = std::make_shared<SparseMatrix>(size, size);
    for (Index k = 0; k < size; ++k) diagonal->insert(k, k) = values[k];
    diagonal->makeCompressed();
    Workspace workspace(2);
    const auto pairs = eigenpairs(SparseOperator(diagonal), {.count = 40, .select = select}, workspace);
    CHECK(pairs.method == EigenMethod::filtered_subspace);
    const std::vector<Index> wanted = detail::most_wanted(values, select, 40);
    for (Index k = 0; k < 40; ++k)
        CHECK_NEAR(detail::merit(pairs.values[k], select) / detail::merit(values[wanted[k]], select), 1, 2e-4);
}
