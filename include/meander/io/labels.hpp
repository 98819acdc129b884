/// Labels: `node label` rows, with a node repeated or several labels in a row for multi-label data.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <meander/graph/labels.hpp>
#include <meander/io/table.hpp>

namespace meander {

struct LabelFile {
    Labels labels;
    /// Rows whose node is not among the given names.
    Index unmatched_rows = 0;
};

namespace detail {

/// Drops the marks that R, pandas and spreadsheets write for a missing value. Among other codes of two capitals, NA is
/// North America or Namibia.
inline void drop_missing(std::vector<std::pair<Node, std::string>>& labels) {
    const bool codes = std::ranges::any_of(labels, [](const auto& each) {
        const std::string& text = each.second;
        return text.size() == 2 && text != "NA" &&
               std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
    });
    std::erase_if(labels, [=](const auto& each) {
        constexpr std::array<std::string_view, 8> marks{"nan", "NaN", "<NA>", "N/A", "#N/A", "NULL", "null", "?"};
        return std::ranges::count(marks, each.second) > 0 || (!codes && each.second == "NA");
    });
}

}  // namespace detail

/// A row with a node and no label, or a mark such as NA, leaves that node unlabelled. Under a header, a column named
/// label, class or the like is the only one read.
[[nodiscard]] inline LabelFile parse_labels(const Source& source, const NodeNames& names,
                                            const TableOptions& options = {}) {
    const Table table(source, options, 1);
    const std::vector<std::string>& header = table.header();
    const Index key = table.node_column();
    // What names a node is no header, whatever its words.
    if (!options.header && !header.empty() && names.find(header[key])) {
        return parse_labels(source, names,
                            {.delimiter = options.delimiter, .header = false, .comments = options.comments});
    }
    const auto is_label = [](const std::string& name) { return detail::role_of(name) == detail::Role::label; };
    const Index named = detail::column_with(header, detail::Role::label);
    const bool one_column =
        std::count_if(header.begin(), header.end(), is_label) == 1 && std::ssize(header) > table.first_column() + 2;

    LabelFile file;
    std::vector<std::pair<Node, std::string>> found;
    std::string example;
    for (detail::RowReader rows = table.rows(); rows.next();) {
        const std::optional<Node> node = names.find(rows[key]);
        if (!node && file.unmatched_rows++ == 0) example = rows[key];
        for (Index column = table.first_column(); node && column < rows.size(); ++column) {
            if (column != key && !rows[column].empty() && (!one_column || column == named))
                found.emplace_back(*node, rows[column]);
        }
    }
    detail::drop_missing(found);
    if (found.empty() && file.unmatched_rows > 0 && names.size() > 0) {
        source.fail("matches no node: it has ", detail::excerpt(example), ", but the nodes are named like ",
                    detail::excerpt(names[0]));
    }
    if (found.empty()) source.fail("has no labels");

    std::vector<std::string> classes;
    for (const auto& entry : found) classes.push_back(entry.second);
    std::sort(classes.begin(), classes.end(), name_precedes);
    classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
    file.labels = {.classes = std::move(classes), .of_node = std::vector<std::vector<Node>>(names.size())};
    for (const auto& [node, label] : found) file.labels.of_node[node].push_back(file.labels.classes.at(label));
    for (std::vector<Node>& own : file.labels.of_node) {
        std::sort(own.begin(), own.end());
        own.erase(std::unique(own.begin(), own.end()), own.end());
    }
    return file;
}

[[nodiscard]] inline Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                                        const TableOptions& options = {}) {
    return parse_labels(read_source(path), names, options).labels;
}

}  // namespace meander
