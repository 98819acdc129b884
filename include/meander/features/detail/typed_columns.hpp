/// Features as they come from a spreadsheet or a database: numbers, true and false, dates, categories and blanks.
#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/distinct.hpp>
#include <meander/graph/features.hpp>
#include <meander/io/detail/table_reader.hpp>

namespace meander::detail {

/// Days since 1970, of an ISO 8601 date with or without a time of day. A time zone is ignored.
inline std::optional<double> days_in(std::string_view text) {
    const auto part = [&](std::size_t at, std::size_t size) {
        return at + size <= text.size() && is_digits(text.substr(at, size))
                   ? static_cast<int>(to_number(text.substr(at, size)).value_or(-1))
                   : -1;
    };
    if (text.size() < 10 || part(0, 4) < 0 || (text[4] != '-' && text[4] != '/') || text[7] != text[4])
        return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
    if (!date.ok() || (text.size() > 10 && (part(11, 2) < 0 || part(14, 2) < 0))) return std::nullopt;
    const int seconds = text.size() > 10 ? 3600 * part(11, 2) + 60 * part(14, 2) + std::max(part(17, 2), 0) : 0;
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) + seconds / 86'400.0;
}

inline bool is_blank_cell(std::string_view text) {
    return text.empty() || among(lowercase(text), " na n/a #n/a nan null none \\n ? - ");
}

inline std::optional<double> quantity_in(std::string_view text) {
    if (const std::optional<double> number = to_number(text)) return is_finite(*number) ? number : std::nullopt;
    if (among(lowercase(text), " true yes false no ")) return among(lowercase(text), " true yes ") ? 1 : 0;
    return days_in(text);
}

/// As "1.250,50", "$12", "3 kg" and "14 Mar 2021" are, in many different values. A few, such as age bands, are
/// categories.
inline bool are_spelt_quantities(const std::vector<std::string>& cells) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    std::vector<std::string_view> spelt;
    for (const std::string& cell : cells) {
        const std::string_view start =
            std::string_view(cell).substr(0, std::ranges::find_if(cell, is_digit) - cell.begin());
        const bool lettered = std::ranges::any_of(lowercase(start), [](char c) { return c >= 'a' && c <= 'z'; });
        const bool month = among(lowercase(start.substr(0, 3)), " jan feb mar apr may jun jul aug sep oct nov dec ") &&
                           start.ends_with(' ');
        if (start.size() < cell.size() && (!lettered || month)) spelt.emplace_back(cell);
    }
    return 2 * spelt.size() > cells.size() && distinct(spelt).size() > std::min<std::size_t>(32, spelt.size() / 2);
}

/// Collects the features that a table's columns become.
class TypedColumns {
public:
    /// A column of quantities stays one. Its blanks get the median, and a column "name=" of their own. Any other column
    /// becomes one "name=value" for each category. `fail` gets the row of a cell that does not fit.
    void add(const std::string& name, const std::vector<std::string>& cells, FunctionRef<void(Index row)> fail) {
        std::vector<std::optional<double>> quantities;
        std::vector<double> known;
        Index misfit = -1;
        Index misfits = 0;
        for (const std::string& cell : cells) {
            if (const auto& quantity = quantities.emplace_back(quantity_in(cell))) {
                known.push_back(*quantity);
            } else if (!is_blank_cell(cell)) {
                if (misfits++ == 0) misfit = std::ssize(quantities) - 1;
            }
        }
        if (misfits > 0 && (std::ssize(known) >= misfits || are_spelt_quantities(cells))) fail(misfit);
        if (misfits > 0) {
            add_categories(name, cells);
            return;
        }
        std::ranges::sort(known);
        const double median = known.empty() ? 0 : known[known.size() / 2];
        names_.push_back(name);
        for (Index i = 0; i < std::ssize(cells); ++i) set(i, quantities[i].value_or(median));
        if (known.size() == cells.size()) return;
        names_.push_back(name + '=');
        for (Index i = 0; i < std::ssize(cells); ++i) set(i, quantities[i] ? 0 : 1);
    }

    [[nodiscard]] Features features(Index rows) const {
        SparseMatrix matrix(rows, std::ssize(names_));
        matrix.setFromTriplets(entries_.begin(), entries_.end());
        return Features(std::move(matrix)).with_column_names(names_);
    }

private:
    void add_categories(const std::string& name, const std::vector<std::string>& cells) {
        constexpr std::size_t many = 256;
        std::map<std::string_view, std::vector<Index>> rows_of_value;
        for (Index i = 0; i < std::ssize(cells); ++i) rows_of_value[cells[i]].push_back(i);
        for (const auto& [value, rows] : rows_of_value) {
            // Nothing can be learned from a name or a remark that occurs once.
            if (rows_of_value.size() > many && rows.size() == 1) continue;
            names_.push_back(concat(name, '=', value));
            for (const Index i : rows) set(i, 1);
        }
    }

    /// In the last column.
    void set(Index row, double value) {
        if (value != 0) entries_.emplace_back(static_cast<Node>(row), static_cast<Node>(names_.size() - 1), value);
    }

    std::vector<std::string> names_;
    std::vector<Eigen::Triplet<double>> entries_;
};

}  // namespace meander::detail
