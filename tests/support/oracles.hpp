/// The definitions, written densely and plainly.
#pragma once

#include <Eigen/Dense>

#include <meander/core/random.hpp>
#include <meander/graph/graph.hpp>
#include <meander/linalg/operator.hpp>

#include "support/test.hpp"

using Dense = Matrix<double>;

/// The largest difference of an entry; infinite if any is NaN or the shapes differ.
inline double max_difference(const Dense& a, const Dense& b) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || a.hasNaN() || b.hasNaN()) return INFINITY;
    return a.size() == 0 ? 0 : (a - b).cwiseAbs().maxCoeff();
}

inline double max_entry(const Dense& matrix) { return matrix.size() == 0 ? 0 : matrix.cwiseAbs().maxCoeff(); }

template <Real Scalar>
Dense widened(View<Scalar> block) {
    return block.eigen().template cast<double>();
}

template <Real Scalar>
Dense widened(const Matrix<Scalar>& matrix) {
    return matrix.template cast<double>();
}

inline Dense product(const Dense& a, const Dense& b) { return a * b; }

template <Real Scalar = double>
Matrix<Scalar> random_matrix(Index rows, Index cols, std::uint64_t seed) {
    Random random(seed);
    Matrix<Scalar> matrix(rows, cols);
    for (Index k = 0; k < matrix.size(); ++k) matrix.data()[k] = static_cast<Scalar>(random.normal());
    return matrix;
}

template <Real Scalar = double, bool Transposed = false, LinearOperator Op>
Dense as_matrix(const Op& op) {
    Workspace workspace(2);
    const Matrix<Scalar> identity = Matrix<Scalar>::Identity(op.size(), op.size());
    Matrix<Scalar> result(op.size(), op.size());
    if constexpr (Transposed) {
        op.apply_transpose(identity, view(result), workspace);
    } else {
        op.apply(identity, view(result), workspace);
    }
    return widened(result);
}

/// Checks an operator and its transpose in both precisions.
template <TransposableOperator Op>
void check_operator(const Op& op, const Dense& expected, double margin = 1e-13) {
    CHECK(max_difference(as_matrix(op), expected) <= margin);
    CHECK(max_difference(as_matrix<double, true>(op), expected.transpose()) <= margin);
    CHECK(max_difference(as_matrix<float>(op), expected) <= margin + 1e-5);
    CHECK(max_difference(as_matrix<float, true>(op), expected.transpose()) <= margin + 1e-5);
}

namespace oracle {

/// A transition matrix and its stationary distribution.
struct Chain {
    Dense step;
    Eigen::VectorXd pi;
};

inline Chain standard_walk(const Graph& graph) {
    Chain chain{.step = graph.adjacency().toDense(), .pi = {}};
    chain.pi = chain.step.cwiseAbs().rowwise().sum();
    for (Index u = 0; u < graph.size(); ++u) {
        if (chain.pi[u] > 0) chain.step.row(u) /= chain.pi[u];
    }
    if (chain.pi.sum() > 0) chain.pi /= chain.pi.sum();
    return chain;
}

inline Chain pagerank_walk(const Graph& graph) {
    const Index n = graph.size();
    Chain chain{.step = 0.85 * oracle::standard_walk(graph).step,
                .pi = Eigen::VectorXd::Constant(n, 1 / static_cast<double>(n))};
    for (Index u = 0; u < n; ++u) chain.step.row(u).array() += (1 - chain.step.row(u).sum()) / static_cast<double>(n);
    for (int k = 0; k < 300; ++k) chain.pi = chain.step.transpose() * chain.pi;
    return chain;
}

/// exp(-t (I - step)), by a Taylor series and squaring.
inline Dense exponential(const Dense& step, double time) {
    constexpr int squarings = 10;
    const Dense identity = Dense::Identity(step.rows(), step.cols());
    Dense result = identity;
    for (int k = 16; k >= 1; --k)
        result = identity + product(step - identity, result) * (std::ldexp(time, -squarings) / k);
    for (int k = 0; k < squarings; ++k) result = product(result, result);
    return result;
}

/// With no `negatives`, the floor is the smallest finite entry.
inline Dense pmi(const Eigen::VectorXd& pi, const Dense& transition, double negatives = 0) {
    Dense scores =
        (transition * pi.cwiseInverse().asDiagonal()).array().log() - std::log(negatives > 0 ? negatives : 1);
    const double floor = negatives > 0 ? 0 : scores.array().isFinite().select(scores, INFINITY).minCoeff();
    for (Index u = 0; u < pi.size(); ++u) {
        for (Index v = 0; v < pi.size(); ++v) scores(u, v) = pi[u] > 0 && pi[v] > 0 ? std::max(scores(u, v), floor) : 0;
    }
    return scores;
}

inline double correlation(const Dense& a, const Dense& b) {
    const Dense x = a.array() - a.mean();
    const Dense y = b.array() - b.mean();
    return x.cwiseProduct(y).sum() / (x.norm() * y.norm());
}

inline Dense power(const Dense& step, int time, bool average) {
    Dense last = step;
    Dense sum = step;
    for (int k = 1; k < time; ++k) sum += last = product(last, step);
    return average ? Dense(sum / time) : last;
}

inline Dense autocovariance(const Eigen::VectorXd& pi, const Dense& transition) {
    return Dense(pi.asDiagonal() * transition) - product(pi, pi.transpose());
}

inline Dense autocovariance(const Graph& graph, int time = 3, bool average = false) {
    const Chain chain = oracle::standard_walk(graph);
    return autocovariance(chain.pi, power(chain.step, time, average));
}

/// Largest first.
inline Eigen::VectorXd eigenvalues(const Dense& symmetric) {
    return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(symmetric, Eigen::EigenvaluesOnly).eigenvalues().reverse();
}

}  // namespace oracle
