#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <meander/graph/detail/assemble.hpp>
#include <meander/graph/features.hpp>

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

MEANDER_API Features Features::arranged_as(const NodeNames& learned) const {
    if (learned == column_names_ || learned.size() == 0 || column_names_.size() == 0) return *this;
    const auto columns_of = [](const NodeNames& names) {
        std::set<std::string> found;
        for (const std::string& name : names) found.insert(name.substr(0, name.find('=')));
        return found;
    };
    const std::set<std::string> wanted = columns_of(learned);
    const std::set<std::string> given = columns_of(column_names_);
    for (const std::string& name : wanted) {
        detail::require(given.contains(name) && (!learned.contains(name) || column_names_.contains(name)),
                        "the model takes the feature '", name, "', but no column of its kind has that name");
    }
    std::vector<std::optional<Node>> places;
    for (const std::string& name : column_names_) {
        const std::size_t mark = name.find('=');
        detail::require(places.emplace_back(learned.find(name)) ||
                            (mark != std::string::npos && wanted.contains(name.substr(0, mark))),
                        "the model was not trained with the feature '", name, "'");
    }
    SparseMatrix arranged(size(), learned.size());
    std::vector<std::pair<Node, double>> row;
    for (Index i = 0; i < size(); ++i, row.clear()) {
        for (std::size_t e = 0; e < columns(i).size(); ++e) {
            if (const std::optional<Node> place = places[columns(i)[e]]) row.emplace_back(*place, values(i)[e]);
        }
        std::ranges::sort(row);
        arranged.startVec(i);
        for (const auto& [j, value] : row) arranged.insertBack(i, j) = value;
    }
    arranged.finalize();
    return Features(std::move(arranged)).with_column_names(learned);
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
    return Features(std::move(chosen)).with_column_names(column_names_);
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
