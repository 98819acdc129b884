/// Gives a table's features the columns that a model learned from, so that a row means what it did in training,
/// whatever other rows come with it.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

/// The table's column behind a feature such as "country=fr".
[[nodiscard]] inline std::string_view table_column_of(std::string_view feature) {
    return feature.substr(0, feature.find('='));
}

/// For each column of numbers, what its blanks were given, or would be. Empty if the columns have no names.
[[nodiscard]] inline std::vector<double> column_medians(const Features& features) {
    constexpr Index most_rows = 65'536;
    const NodeNames& names = features.column_names();
    if (names.size() == 0 || features.matrix()->rows() == 0) return {};
    std::vector<double> medians(names.size());
    std::vector<std::vector<double>> values(names.size());
    const Index stride = ceil_div(features.size(), most_rows);
    for (Index i = 0; i < features.size(); i += stride) {
        for (std::size_t e = 0; e < features.columns(i).size(); ++e)
            values[features.columns(i)[e]].push_back(features.values(i)[e]);
    }
    const Index rows = ceil_div(features.size(), stride);
    for (Node j = 0; j < names.size(); ++j) {
        if (2 * std::ssize(values[j]) < rows) continue;
        values[j].resize(rows);
        std::ranges::nth_element(values[j], values[j].begin() + rows / 2);
        medians[j] = values[j][rows / 2];
    }
    std::vector<std::optional<Node>> marks(names.size());
    for (Node j = 0; j < names.size(); ++j) {
        if (names[j].ends_with('=')) marks[j] = names.find(table_column_of(names[j]));
    }
    for (Index i = 0; i < features.size(); ++i) {
        for (const Node j : features.columns(i)) {
            if (const std::optional<Node> filled = std::exchange(marks[j], std::nullopt))
                medians[*filled] = features.matrix()->coeff(i, *filled);
        }
    }
    return medians;
}

class Arrangement {
public:
    /// Borrows all three.
    Arrangement(const NodeNames& given, const NodeNames& learned, std::span<const double> medians)
        : learned_(learned), medians_(medians) {
        std::set<std::string_view> wanted;
        std::set<std::string_view> present;
        for (const std::string& name : given) present.insert(table_column_of(name));
        for (Node j = 0; j < learned.size(); ++j) {
            const std::string_view column = table_column_of(learned[j]);
            wanted.insert(column);
            require(present.contains(column) && (column != learned[j] || given.contains(column)),
                    "the model takes the feature '", column, "', but no column of its kind has that name");
            if (column != learned[j]) note_category(j, column);
        }
        for (Node j = 0; j < given.size(); ++j) {
            const std::string_view column = table_column_of(given[j]);
            require(wanted.contains(column), "the model was not trained with the feature '", given[j], "'");
            places_.push_back(place_of(given[j]));
            if (column != given[j]) continue;
            const Numbers numbers{.name = column, .column = j, .blanks = given.find(concat(column, '='))};
            if (!places_.back() || (numbers.blanks && !medians.empty())) numbers_.push_back(numbers);
        }
    }

    [[nodiscard]] Features apply(const Features& given) const {
        SparseMatrix arranged(given.size(), learned_.size());
        std::vector<std::pair<Node, double>> row;
        auto rare = given.rare_categories().begin();
        for (Index i = 0; i < given.size(); ++i, row.clear()) {
            checkpoint(i);
            for (std::size_t e = 0; e < given.columns(i).size(); ++e) {
                if (const std::optional<Node> place = places_[given.columns(i)[e]])
                    row.emplace_back(*place, given.values(i)[e]);
            }
            for (; rare != given.rare_categories().end() && rare->first == i; ++rare) {
                if (const std::optional<Node> place = place_of(rare->second)) row.emplace_back(*place, 1);
            }
            for (const Numbers& numbers : numbers_) amend(numbers, given, i, row);
            if (!combinations_.empty()) join_tags(given, i, row);
            std::ranges::sort(row);
            arranged.startVec(i);
            for (const auto& [j, value] : row) {
                if (value != 0) arranged.insertBack(i, j) = value;
            }
        }
        arranged.finalize();
        return Features(std::move(arranged)).with_column_names(learned_);
    }

private:
    /// A column of numbers that has blanks, or that had other words too in training.
    struct Numbers {
        std::string_view name;
        Node column;
        std::optional<Node> blanks;
    };

    void note_category(Node place, std::string_view column) {
        const std::string_view value = std::string_view(learned_[place]).substr(column.size() + 1);
        if (is_missing(value, false)) blank_places_.try_emplace(column, place);
        const std::optional<bool> truth = to_truth(value);
        if (const std::optional<double> number = truth ? (*truth ? 1.0 : 0.0) : to_number(value);
            number && is_finite(*number))
            number_places_.try_emplace({column, *number}, place);
        // Before format 3, "a|b" was one category.
        if (value.find('|') == std::string_view::npos) return;
        std::set<std::string> tags;
        for (const std::string_view tag : split(value, "|")) tags.insert(concat(column, '=', tag));
        combinations_.try_emplace(std::move(tags), place);
    }

    [[nodiscard]] std::optional<Node> place_of(std::string_view feature) const {
        if (const std::optional<Node> place = learned_.find(feature)) return place;
        const auto blank = feature.ends_with('=') ? blank_places_.find(table_column_of(feature)) : blank_places_.end();
        return blank != blank_places_.end() ? std::optional(blank->second) : std::nullopt;
    }

    void amend(const Numbers& numbers, const Features& given, Index i,
               std::vector<std::pair<Node, double>>& row) const {
        const bool blank = numbers.blanks && given.matrix()->coeff(i, *numbers.blanks) != 0;
        if (const std::optional<Node> place = places_[numbers.column]; place && blank) {
            std::erase_if(row, [&](const auto& entry) { return entry.first == *place; });
            row.emplace_back(*place, medians_[*place]);
        } else if (!place && !blank) {
            const auto category = number_places_.find({numbers.name, given.matrix()->coeff(i, numbers.column)});
            if (category != number_places_.end()) row.emplace_back(category->second, 1);
        }
    }

    void join_tags(const Features& given, Index i, std::vector<std::pair<Node, double>>& row) const {
        std::map<std::string_view, std::set<std::string>> tags;
        for (const Node j : given.columns(i))
            tags[table_column_of(given.column_names()[j])].insert(given.column_names()[j]);
        for (const auto& [column, own] : tags) {
            if (own.size() < 2 || own.contains(std::string(column))) continue;
            std::erase_if(row, [&](const auto& entry) { return own.contains(learned_[entry.first]); });
            if (const auto found = combinations_.find(own); found != combinations_.end())
                row.emplace_back(found->second, 1);
        }
    }

    const NodeNames& learned_;
    std::span<const double> medians_;
    std::vector<std::optional<Node>> places_;
    std::vector<Numbers> numbers_;
    std::map<std::string_view, Node> blank_places_;
    std::map<std::pair<std::string_view, double>, Node> number_places_;
    std::map<std::set<std::string>, Node> combinations_;
};

/// If either has no names, the columns are taken to be in order already. A category may be new or missing. Blanks get
/// the `medians`, of which there is one for each learned column, or none.
[[nodiscard]] inline Features arranged(const Features& given, const NodeNames& learned,
                                       std::span<const double> medians) {
    const NodeNames& names = given.column_names();
    const auto marks_blanks = [](const std::string& name) { return name.ends_with('='); };
    if (learned.size() == 0 || names.size() == 0 || (learned == names && std::ranges::none_of(names, marks_blanks)))
        return given;
    return Arrangement(names, learned, medians).apply(given);
}

}  // namespace meander::detail
