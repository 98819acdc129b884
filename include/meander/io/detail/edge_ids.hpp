/// What is wrong with ids shows among the distinct ones, so it costs nothing for each row.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

/// A database writes NULL for a missing id, and all such rows would meet in one node.
inline void reject_missing_ids(const Source& source, const std::vector<std::string>& names) {
    // Numbers come first, so the others are a tail that is usually empty.
    const auto words = std::span(std::ranges::partition_point(names, is_digits), names.end());
    const auto is_gap = [](const std::string& name) { return is_missing(name, true); };
    const bool among_numbers =
        std::ranges::all_of(words, [&](const std::string& name) { return is_gap(name) || to_number(name); });
    for (const std::string& name : words) {
        // Among words, those in lower case and the question mark are words too.
        if (among_numbers ? is_gap(name) : is_missing(name, false) && !among(name, " nan null Null ? "))
            source.fail("has the id ", excerpt(name),
                        ", which means a missing one; remove those rows, or set `literal_ids` if it is a node");
    }
}

/// Where all ids are whole numbers, 4.0 is 4. Among other ids, as beside 4.1, it is a name of its own.
inline void merge_respelt_ids(const Source& source, std::vector<std::string>& names, std::span<CodedEdges> pieces) {
    const auto words = std::span(std::ranges::partition_point(names, is_digits), names.end());
    const auto is_whole = [](const std::string& name) {
        const double number = to_number(name).value_or(0.5);
        return is_finite(number) && number == std::trunc(number);
    };
    if (std::ranges::all_of(words, spells_integer)) return;
    const bool all_whole = std::ranges::all_of(words, is_whole);
    for (const std::string& name : words) {
        const bool is_float = name.ends_with(".0") || name.find("e+") != std::string::npos;
        // From twelve digits on, a spreadsheet keeps only the first few, as in 1.23457E+11.
        const bool is_rounded = name.find("E+") != std::string::npos && to_number(name).value_or(0) >= 1e11;
        if (all_whole && (is_rounded || (is_float && !is_exact_integer(*to_number(name)))))
            source.fail("has the id ", excerpt(name),
                        ", a float too large to be exact; write the ids as integers or as text, or set `literal_ids`");
        const auto plain = all_whole || !to_number(name) ? std::nullopt : respelt_integer(name);
        if (plain && name.find('+') != std::string::npos && std::ranges::binary_search(names, *plain, name_precedes))
            source.fail("has the nodes ", excerpt(*plain), " and ", excerpt(name),
                        ", which are one number; write both as integers");
    }
    if (!all_whole) return;
    std::vector<std::string> plain = names;
    for (std::string& name : plain) name = respelt_integer(name).value_or(name);
    names = distinct(plain, name_precedes);
    std::vector<Node> place;
    for (const std::string& name : plain)
        place.push_back(static_cast<Node>(std::ranges::lower_bound(names, name, name_precedes) - names.begin()));
    for (CodedEdges& piece : pieces) {
        for (NodePair& pair : piece.edges.pairs) pair = {place[pair.source], place[pair.target]};
        for (Node& node : piece.nodes) node = place[node];
    }
}

/// A table in memory knows which of its ids are text, however they are spelt.
inline NodeNames with_id_types(const NodeNames& names, const TableColumn& sources, const TableColumn& targets) {
    const std::array text{holds_only_text(sources), holds_only_text(targets)};
    if (!sources.holds_text() && !targets.holds_text()) return names;
    std::vector<bool> integers;
    for (Node u = 0; u < names.size(); ++u)
        integers.push_back(spells_integer(names[u]) && !(names.two_sided() ? text[names.side(u)] : text[0] && text[1]));
    return {{names.begin(), names.end()}, names.sides(), std::move(integers)};
}

}  // namespace meander::detail
