#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <meander/graph/detail/assemble.hpp>
#include <meander/graph/features.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API Features::Features(SparseMatrix&& rows) {
    const auto own = std::make_shared<SparseMatrix>();
    own->swap(rows);
    adopt(own);
}

MEANDER_API Features Features::with_column_names(NodeNames names) const {
    detail::require(names.size() == 0 || names.size() == width(), "there are ", names.size(), " names for ", width(),
                    " features");
    Features named = *this;
    named.column_names_ = std::move(names);
    return named;
}

MEANDER_API Features Features::with_rare_categories(RareCategories rare) const {
    for (const auto& entry : rare) detail::require_nodes({&entry.first, 1}, size());
    detail::require(std::ranges::is_sorted(rare, {}, &RareCategories::value_type::first),
                    "the rare categories are out of order");
    Features with = *this;
    with.rare_ = std::make_shared<const RareCategories>(std::move(rare));
    return with;
}

MEANDER_API Features Features::rows(std::span<const Node> nodes) const {
    auto chosen = std::make_shared<SparseMatrix>(nodes.size(), width());
    Index entries = 0;
    for (const Node node : nodes) entries += std::ssize(columns(node));
    chosen->reserve(entries);
    for (Index k = 0; k < std::ssize(nodes); ++k) {
        chosen->startVec(k);
        for (std::size_t e = 0; e < columns(nodes[k]).size(); ++e)
            chosen->insertBack(k, columns(nodes[k])[e]) = values(nodes[k])[e];
    }
    chosen->finalize();
    RareCategories rare;
    for (Node k = 0; k < std::ssize(nodes) && !rare_->empty(); ++k) {
        for (const auto& entry : std::ranges::equal_range(*rare_, nodes[k], {}, &RareCategories::value_type::first))
            rare.emplace_back(k, entry.second);
    }
    return Features(std::move(chosen)).with_column_names(column_names_).with_rare_categories(std::move(rare));
}

MEANDER_API Features Features::scaled(FunctionRef<double(Index row, Index column)> factor) const {
    auto result = std::make_shared<SparseMatrix>(*matrix_);
    for (Index i = 0; i < size(); ++i) {
        for (SparseMatrix::InnerIterator entry(*result, i); entry; ++entry) entry.valueRef() *= factor(i, entry.col());
    }
    return Features(std::move(result)).with_column_names(column_names_);
}

MEANDER_API Features::Features(std::shared_ptr<SparseMatrix> matrix, FunctionRef<double(Index, Index)> entry) {
    detail::require_index_range(static_cast<double>(matrix->rows()) * static_cast<double>(matrix->cols()),
                                "feature entries");
    for (Index i = 0; i < matrix->rows(); ++i) {
        matrix->startVec(i);
        for (Index j = 0; j < matrix->cols(); ++j) {
            if (const double value = entry(i, j); !detail::is_zero(value)) matrix->insertBack(i, j) = value;
        }
    }
    matrix->finalize();
    adopt(std::move(matrix));
}

MEANDER_API void Features::adopt(std::shared_ptr<SparseMatrix> matrix) {
    matrix->makeCompressed();
    matrix_ = std::move(matrix);
    for (Index i = 0; i < size(); ++i) {
        for (std::size_t e = 0; e < values(i).size(); ++e) {
            if (!detail::is_finite(values(i)[e]))
                throw InvalidInput(
                    detail::concat("entry (", i, ", ", columns(i)[e], ") of the features is ", values(i)[e]));
        }
    }
}

}  // namespace meander
