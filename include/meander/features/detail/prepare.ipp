#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/features/prepare.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/graph/detail/assemble.hpp>

namespace meander {
namespace detail {

/// As "3 kg" and "1.250" are, in many different values. A few, such as age bands, are categories.
inline bool are_spelt_quantities(const std::vector<std::string>& values, std::span<const Index> counts) {
    constexpr Index most_bands = 32;
    Index cells = 0;
    Index spelt_cells = 0;
    Index spelt_values = 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
        const std::size_t digit = values[k].find_first_of("0123456789");
        const std::string start = lowercase(values[k].substr(0, digit));
        const bool lettered = std::ranges::any_of(start, [](char c) { return c >= 'a' && c <= 'z'; });
        const bool month =
            among(start.substr(0, 3), " jan feb mar apr may jun jul aug sep oct nov dec ") && start.ends_with(' ');
        const bool spelt = counts[k] > 0 && digit != std::string::npos && (!lettered || month) &&
                           values[k].find('|') == std::string::npos;
        cells += counts[k];
        spelt_cells += spelt ? counts[k] : 0;
        spelt_values += spelt ? 1 : 0;
    }
    return 2 * spelt_cells > cells && spelt_values > std::min(most_bands, spelt_cells / 2);
}

/// How one column of a table becomes features. It borrows the column.
class ColumnEncoder {
public:
    /// Appends the features' names.
    ColumnEncoder(const TableColumn& column, Index rows, DecimalHint hint, FunctionRef<void(Index row)> reject,
                  std::vector<std::string>& names)
        : column_(column), first_(static_cast<Node>(names.size())) {
        if (column.holds_text()) {
            const std::vector<Index> counts = count_values(rows);
            if (column.type() == ColumnType::category || !read_quantities(counts, hint, reject)) {
                name_categories(counts, names);
                return;
            }
        }
        std::vector<double> known;
        for (Index i = 0; i < rows; ++i) {
            const double value = quantity(i);
            if (is_nan(value)) continue;
            if (!is_finite(value)) reject(i);
            known.push_back(value);
        }
        names.push_back(column.name());
        if (std::ssize(known) == rows) return;
        names.push_back(column.name() + '=');
        std::ranges::nth_element(known, known.begin() + std::ssize(known) / 2);
        median_ = known.empty() ? 0 : known[known.size() / 2];
    }

    void add_row(Index row, SparseMatrix& matrix, Features::RareCategories& rare) const {
        if (categories_.empty()) {
            const double value = quantity(row);
            if (!is_zero(is_nan(value) ? median_ : value))
                matrix.insertBack(row, first_) = is_nan(value) ? median_ : value;
            if (is_nan(value)) matrix.insertBack(row, first_ + 1) = 1;
            return;
        }
        const Categories& own = categories_[column_.texts().codes[row] + 1];
        for (const Node place : own.places) matrix.insertBack(row, place) = 1;
        for (const std::string& name : own.rare) rare.emplace_back(static_cast<Node>(row), name);
    }

private:
    struct Categories {
        std::vector<Node> places;
        std::vector<std::string> rare;
    };

    [[nodiscard]] double quantity(Index row) const {
        if (column_.holds_text()) return column_.texts().codes[row] < 0 ? NAN : quantities_[column_.texts().codes[row]];
        return column_.type() == ColumnType::time ? column_.number(row) / seconds_in_a_day : column_.number(row);
    }

    /// Of each value, and last of the blanks.
    [[nodiscard]] std::vector<Index> count_values(Index rows) const {
        std::vector<Index> counts(column_.texts().values.size() + 1);
        for (const Node code : std::span(column_.texts().codes).first(rows))
            ++(code < 0 ? counts.back() : counts[code]);
        return counts;
    }

    /// False if the text is categories.
    bool read_quantities(std::span<const Index> counts, DecimalHint hint, FunctionRef<void(Index row)> reject) {
        const std::vector<std::string>& values = column_.texts().values;
        const NumberSpelling numbers(values, hint);
        const DateSpelling dates(values);
        Index measured = 0;
        Index misfits = 0;
        Node misfit = -1;
        for (Node k = 0; k < std::ssize(values); ++k) {
            checkpoint(k);
            std::optional<double> value = numbers(values[k]);
            if (const std::optional<double> time = value ? std::nullopt : dates(values[k]))
                value = *time / seconds_in_a_day;
            measured += value ? counts[k] : 0;
            if (const std::optional<bool> truth = value ? std::nullopt : to_truth(values[k])) value = *truth ? 1 : 0;
            quantities_.push_back(value.value_or(NAN));
            if (value || counts[k] == 0 || is_missing(values[k], true)) continue;
            misfits += counts[k];
            if (misfit < 0) misfit = k;
        }
        if (misfits > 0 && (measured >= misfits || are_spelt_quantities(values, counts)))
            reject(std::ranges::find(column_.texts().codes, misfit) - column_.texts().codes.begin());
        return misfits == 0;
    }

    static std::vector<std::string_view> tags_in(std::string_view cell) {
        std::vector<std::string_view> tags =
            cell.find('|') == std::string_view::npos ? std::vector{cell} : split(cell, "|");
        for (std::string_view& tag : tags) {
            tag.remove_prefix(std::min(tag.find_first_not_of(' '), tag.size()));
            tag = is_missing(tag, false) ? "" : tag.substr(0, tag.find_last_not_of(' ') + 1);
        }
        return distinct(std::move(tags));
    }

    void name_categories(std::span<const Index> counts, std::vector<std::string>& names) {
        constexpr std::size_t many = 256;
        const std::vector<std::string>& values = column_.texts().values;
        struct Category {
            Index count = 0;
            /// Positions in categories_.
            std::vector<Node> values;
        };
        std::map<std::string_view, Category> found;
        for (Node k = -1; k < std::ssize(values); ++k) {
            const Index count = k < 0 ? counts.back() : counts[k];
            if (count == 0) continue;
            for (const std::string_view tag : tags_in(k < 0 ? std::string_view() : values[k])) {
                found[tag].count += count;
                found[tag].values.push_back(k + 1);
            }
        }
        categories_.resize(values.size() + 1);
        // Nothing can be learned from a name or a remark that occurs once.
        for (const auto& [tag, category] : found) {
            const std::string name = concat(column_.name(), '=', tag);
            const bool rare = found.size() > many && category.count == 1;
            for (const Node k : category.values)
                rare ? categories_[k].rare.push_back(name)
                     : categories_[k].places.push_back(static_cast<Node>(names.size()));
            if (!rare) names.push_back(name);
        }
        // Even so, a model must find the column there.
        if (std::ssize(names) == first_) names.push_back(column_.name() + '=');
    }

    const TableColumn& column_;
    Node first_;
    /// For each value of a column of text that spells quantities.
    std::vector<double> quantities_;
    double median_ = 0;
    /// For a blank, and then for each value. Empty for quantities.
    std::vector<Categories> categories_;
};

MEANDER_API Features prepare_columns(const Table& table, std::span<const Index> columns, Index rows, DecimalHint hint,
                                     FunctionRef<void(Index column, Index row)> reject) {
    std::vector<std::string> names;
    std::vector<ColumnEncoder> encoders;
    for (const Index j : columns) {
        checkpoint();
        encoders.emplace_back(table.columns()[j], rows, hint, [&](Index row) { reject(j, row); }, names);
    }
    require_index_range(static_cast<double>(rows) * static_cast<double>(columns.size()), "feature entries");
    SparseMatrix matrix(rows, std::ssize(names));
    matrix.reserve(rows * std::ssize(columns));
    Features::RareCategories rare;
    for (Index i = 0; i < rows; ++i) {
        checkpoint(i);
        matrix.startVec(i);
        for (const ColumnEncoder& encoder : encoders) encoder.add_row(i, matrix, rare);
    }
    matrix.finalize();
    const bool named = distinct(names).size() == names.size() && std::ranges::count(names, "") == 0;
    require(named || std::ranges::none_of(names,
                                          [](const std::string& name) { return name.find('=') != std::string::npos; }),
            "each column needs a name of its own, since not all hold only numbers");
    return Features(std::move(matrix))
        .with_column_names(named ? NodeNames(std::move(names)) : NodeNames())
        .with_rare_categories(std::move(rare));
}

}  // namespace detail

MEANDER_API Features prepare_features(const Table& table) {
    std::vector<Index> columns(table.columns().size());
    std::iota(columns.begin(), columns.end(), 0);
    return detail::prepare_columns(
        table, columns, table.rows(), detail::DecimalHint::none, [&](Index column, Index row) {
            std::string buffer;
            throw InvalidInput(detail::concat("the column '", table.columns()[column].name(),
                                              "' seems to hold quantities, but ",
                                              detail::excerpt(table.columns()[column].text(row, buffer)), " in row ",
                                              row + 1, " is no plain number, date or truth value"));
        });
}

}  // namespace meander
