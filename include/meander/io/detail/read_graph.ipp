#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <meander/io/detail/adjacency_list.hpp>
#include <meander/io/detail/dimacs.hpp>
#include <meander/io/detail/gml.hpp>
#include <meander/io/detail/matrix_market.hpp>
#include <meander/io/detail/metis.hpp>
#include <meander/io/detail/pajek.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/read_graph.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

inline std::optional<GraphFormat> format_by_opening(const Source& source) {
    if (is_matrix_market(source)) return GraphFormat::matrix_market;
    std::string_view opening = std::string_view(source.bytes).substr(0, 1U << 16U);
    if (opening.starts_with("\xef\xbb\xbf")) opening.remove_prefix(3);
    RowReader rows(source, opening, {.quotes = false});
    if (RowReader first = rows; first.next()) {
        const std::string word = lowercase(first[0]);
        if (word == "*vertices" || word == "*network") return GraphFormat::pajek;
        // Edge lists of RDF have names in angle brackets too.
        if (word.starts_with('<') && opening.find("<graphml") != std::string_view::npos) return GraphFormat::graphml;
        if (word.starts_with('<') && opening.find("<gexf") != std::string_view::npos) return GraphFormat::gexf;
        // A title may stand above a Pajek network.
        RowReader second = first;
        if (second.next() && lowercase(second[0]) == "*vertices" && is_digits(second[1])) return GraphFormat::pajek;
        if (word.starts_with("<?xml") || word == "<!doctype" || word.starts_with("<html"))
            source.fail("is XML or HTML, but neither GraphML nor GEXF");
        if (word.starts_with("{\"") || word.starts_with("[{") || (first.size() == 1 && (word == "{" || word == "[")))
            source.fail("is JSON, which is not read; save it as an edge list, GML or GraphML");
        if (among(word, " graph digraph strict ") && first.fields().back().ends_with('{'))
            source.fail("is in the DOT language, which is not read; save it as an edge list, GML or GraphML");
    }
    if (GmlTokens(opening).find_graph()) return GraphFormat::gml;
    return find_problem_line(rows) ? std::optional(GraphFormat::dimacs) : std::nullopt;
}

}  // namespace detail

MEANDER_API GraphFormat graph_format(const Source& source, const ReadOptions& options) {
    if (options.format) return *options.format;
    if (source.table) return GraphFormat::edge_list;
    const std::string extension = extension_of(detail::without_gz(source.name));
    if (extension == ".graphml" || extension == ".gexf")
        return extension == ".gexf" ? GraphFormat::gexf : GraphFormat::graphml;
    if (const std::optional<GraphFormat> declared = detail::format_by_opening(source)) return *declared;
    if (extension == ".gdf" || extension == ".tgf" || extension == ".lgl")
        source.fail("is in a format that cannot be read; export it as GraphML or as an edge list, or set `format`");
    if (extension == ".adjlist" || extension == ".adj") return GraphFormat::adjacency_list;
    if (detail::among(extension, " .graph .metis .mgraph ")) return GraphFormat::metis;
    return extension == ".sif" ? GraphFormat::sif : extension == ".gml" ? GraphFormat::gml : GraphFormat::edge_list;
}

MEANDER_API GraphFile parse_graph(const Source& source, const ReadOptions& options) {
    const GraphFormat format = graph_format(source, options);
    detail::refuse(options.unweighted && !options.weight_column.empty(), "weight_column", "with `unweighted`");
    if (format == GraphFormat::edge_list) return parse_edge_list(source, options);
    detail::require_no_columns(source, options, format);
    switch (format) {
        case GraphFormat::matrix_market:
            return detail::parse_adjacency_matrix(source, options);
        case GraphFormat::adjacency_list:
        case GraphFormat::sif:
            return detail::parse_neighbor_rows(source, options, format);
        case GraphFormat::metis:
            return detail::parse_metis(source, options);
        case GraphFormat::dimacs:
            return detail::parse_dimacs(source, options);
        case GraphFormat::pajek:
            return detail::parse_pajek(source, options);
        case GraphFormat::gml:
            return detail::parse_gml(source, options);
        default:
            source.fail("is GraphML or GEXF, which read_any_graph reads; see <meander/io/read_any_graph.hpp>");
    }
}

}  // namespace meander
