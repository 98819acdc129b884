#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>

namespace meander {

/// A row of finite numbers for each node, stored sparsely. Immutable; copies share their storage.
class Features {
public:
    /// No features at all.
    Features() = default;

    template <EigenSparse Sparse>
    Features(const Sparse& rows) : Features(std::make_shared<SparseMatrix>(rows.template cast<double>())) {}

    Features(SparseMatrix&& rows);

    template <class Dense>
        requires std::derived_from<Dense, Eigen::MatrixBase<Dense>>
    Features(const Dense& rows)
        : Features(std::make_shared<SparseMatrix>(rows.rows(), rows.cols()),
                   [&](Index i, Index j) { return static_cast<double>(rows(i, j)); }) {}

    [[nodiscard]] Index size() const { return matrix_->rows(); }
    [[nodiscard]] Index width() const { return matrix_->cols(); }
    [[nodiscard]] bool empty() const { return width() == 0; }
    [[nodiscard]] const std::shared_ptr<const SparseMatrix>& matrix() const { return matrix_; }
    [[nodiscard]] std::span<const Node> columns(Index node) const { return row_columns(*matrix_, node); }
    [[nodiscard]] std::span<const double> values(Index node) const { return row_values(*matrix_, node); }

    /// Empty unless they were given, as by the header of a table.
    [[nodiscard]] const NodeNames& column_names() const { return column_names_; }

    [[nodiscard]] Features with_column_names(NodeNames names) const;

    /// Categories that are too rare to be columns, but that a model may know: a row, and "column=value".
    using RareCategories = std::vector<std::pair<Node, std::string>>;
    [[nodiscard]] const RareCategories& rare_categories() const { return *rare_; }
    /// They are in the order of their rows.
    [[nodiscard]] Features with_rare_categories(RareCategories rare) const;

    /// Row k of the result is row nodes[k] of these.
    [[nodiscard]] Features rows(std::span<const Node> nodes) const;

    /// Each entry times factor(row, column).
    [[nodiscard]] Features scaled(FunctionRef<double(Index row, Index column)> factor) const;

    void require_rows(Index nodes) const {
        detail::require(size() == nodes, "the features have ", size(), " rows, but the graph has ", nodes, " nodes");
    }

private:
    explicit Features(std::shared_ptr<SparseMatrix> matrix) { adopt(std::move(matrix)); }

    Features(std::shared_ptr<SparseMatrix> matrix, FunctionRef<double(Index, Index)> entry);

    void adopt(std::shared_ptr<SparseMatrix> matrix);

    std::shared_ptr<const SparseMatrix> matrix_ = std::make_shared<SparseMatrix>();
    NodeNames column_names_;
    std::shared_ptr<const RareCategories> rare_ = std::make_shared<RareCategories>();
};

/// A graph and the features of its nodes, in the same order.
struct AttributedGraph {
    Graph graph;
    Features features;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/features.ipp>
#endif
