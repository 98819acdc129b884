#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <meander/explain/detail/stress_layout.hpp>
#include <meander/explain/pictures.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/io/svg.hpp>

namespace meander {
namespace detail {

/// A graph in which some nodes and edges are marked by an edit.
class Drawing {
public:
    /// Borrows the names.
    Drawing(LabelledGraph graph, const LabelNames& names) : graph_(std::move(graph)), names_(names) {}

    void mark(const Edit& edit) { marks_[{std::min(edit.node, edit.other), std::max(edit.node, edit.other)}] = edit; }

    [[nodiscard]] std::string svg(Point corner, Point size, bool numbered) const {
        std::vector<Point> points = stress_layout(graph_);
        if (points.empty()) return {};
        const auto [left, right] = std::ranges::minmax(points, {}, [](Point point) { return point.real(); });
        const auto [top, bottom] = std::ranges::minmax(points, {}, [](Point point) { return point.imag(); });
        const double unit = std::min({numbered ? 100.0 : 56.0, size.real() / ((right - left).real() + 1),
                                      size.imag() / ((bottom - top).imag() + 1)});
        const Point middle((left + right).real() / 2, (top + bottom).imag() / 2);
        for (Point& point : points) {
            point = corner + size / 2.0 + unit * (point - middle);
            point = {rounded(point.real(), 0.1), rounded(point.imag(), 0.1)};
        }
        std::string text;
        std::string notes;
        for (const auto [u, v] : graph_.edges()) {
            text += concat("<path d='M", points[u].real(), ' ', points[u].imag(), 'L', points[v].real(), ' ',
                           points[v].imag(), "' ", stroke({u, v}), "/>\n");
            const auto edit = marks_.find({u, v});
            const bool relabelled = edit != marks_.end() && edit->second.kind == Edit::Kind::relabel_edge;
            const Label label = graph_.edge_label(u, v);
            if (label == 0 && !relabelled) continue;
            const Point at = (points[u] + points[v]) / 2.0;
            const double font = rounded(std::min(13.0, 0.3 * unit), 0.1);
            for (const char* paint :
                 {"fill='white' stroke='white' stroke-width='4'", relabelled ? "fill='#0072b2'" : "fill='#222222'"})
                text += svg_text(at.real(), at.imag() + 0.35 * font,
                                 relabelled ? concat(label, "\u2192", edit->second.label) : concat(label),
                                 concat("text-anchor='middle' font-size='", font, "' ", paint));
        }
        const double radius = rounded(0.3 * unit, 0.1);
        for (Node u = 0; u < graph_.size(); ++u) {
            const auto [x, y] = std::pair(points[u].real(), points[u].imag());
            const auto edit = marks_.find({-1, u});
            const bool relabelled = edit != marks_.end() && edit->second.kind == Edit::Kind::relabel;
            const Label label = relabelled ? edit->second.label : graph_.label(u);
            const std::string circle = concat("<circle cx='", x, "' cy='", y, "' r='", radius, "' ");
            text += concat(circle, "fill='white'/>", circle, "fill='", color(label), "' fill-opacity='0.3' ",
                           stroke({-1, u}), "/>\n");
            text += svg_text(x, y + 0.4 * radius, name(label),
                             concat("text-anchor='middle' font-size='", rounded(1.1 * radius, 0.1), '\''));
            const std::string note = concat(u, relabelled ? ", was " + name(graph_.label(u)) : "");
            for (const char* paint :
                 {"fill='white' stroke='white' stroke-width='4'", relabelled ? "fill='#0072b2'" : "fill='#555555'"})
                notes += svg_text(x + 0.8 * radius, y - 0.9 * radius, note,
                                  concat(relabelled ? "font-weight='bold' " : "font-size='11' ", paint));
        }
        return numbered ? text + notes : text;
    }

private:
    /// The first label, which is mostly carbon, is grey, and like colours are far apart.
    static std::string_view color(Label label) {
        constexpr std::array<std::size_t, palette.size()> order{10, 1, 0, 2, 8, 6, 9, 7, 4, 11, 3, 5};
        return palette[order[static_cast<unsigned>(label) % order.size()]];
    }

    [[nodiscard]] std::string name(Label label) const {
        return names_.contains(label) ? names_.at(label) : concat(label);
    }

    [[nodiscard]] std::string_view stroke(NodePair place) const {
        const auto edit = marks_.find(place);
        if (edit == marks_.end()) return "stroke='#777777' stroke-width='1.5'";
        if (edit->second.kind == Edit::Kind::relabel || edit->second.kind == Edit::Kind::relabel_edge)
            return "stroke='#0072b2' stroke-width='4'";
        if (edit->second.kind > Edit::Kind::relabel) return "stroke='#009e73' stroke-width='4'";
        return "stroke='#d55e00' stroke-width='3' stroke-dasharray='4 3'";
    }

    LabelledGraph graph_;
    const LabelNames& names_;
    /// A node is the pair (-1, node).
    std::map<NodePair, Edit> marks_;
};

/// Three in a row, each under its title.
inline std::string gallery_svg(std::span<const std::pair<std::string, LabelledGraph>> graphs, const LabelNames& names,
                               std::string_view if_none) {
    constexpr Index columns = 3;
    constexpr double width = 440;
    constexpr double height = 320;
    const Index count = std::ssize(graphs);
    std::string svg = count == 0 ? svg_text(12, 24, if_none) : "";
    for (Index k = 0; k < count; ++k) {
        const Index row = k / columns;
        const Point corner(width * static_cast<double>(k % columns), height * static_cast<double>(row));
        svg += svg_text(corner.real() + 12, corner.imag() + 24, graphs[k].first, "font-size='15'");
        svg += Drawing(graphs[k].second, names).svg(corner + Point(10, 30), {width - 20, height - 40}, false);
    }
    return svg_page(width * static_cast<double>(std::clamp<Index>(count, 1, columns)),
                    height * static_cast<double>(std::max<Index>(ceil_div(count, columns), 1)), svg);
}

}  // namespace detail

MEANDER_API std::string summary_svg(const Explanation& explanation, double budget, const LabelNames& names) {
    std::vector<std::pair<std::string, LabelledGraph>> graphs;
    for (Index k = 0; k < std::ssize(explanation.counterfactuals); ++k) {
        const Index served = std::ranges::count_if(explanation.recourse, [&](const Recourse& each) {
            return each.counterfactual == k && each.distance <= budget;
        });
        graphs.emplace_back(detail::concat("Counterfactual ", k, " covers ", served), explanation.counterfactuals[k]);
    }
    return detail::gallery_svg(graphs, names, "There are no counterfactuals");
}

MEANDER_API std::string substructures_svg(std::span<const Substructure> found, const LabelNames& names) {
    std::vector<std::pair<std::string, LabelledGraph>> graphs;
    for (const Substructure& each : found)
        graphs.emplace_back(detail::concat("For class ", each.label, ": +", std::round(100 * each.weight) / 100,
                                           " in each of ", each.support, " graphs"),
                            each.graph);
    return detail::gallery_svg(graphs, names, "No substructure speaks for a class");
}

MEANDER_API std::string recourse_svg(const LabelledGraph& graph, const Recourse& recourse, const LabelNames& names,
                                     std::string_view name) {
    static_cast<void>(apply_edits(graph, recourse.edits));  // Throws unless they are this graph's.
    std::vector<Label> labels = graph.labels();
    std::vector<NodePair> edges = graph.edges();
    std::vector<Label> edge_labels = graph.edge_labels();
    for (const Edit& edit : recourse.edits) {
        if (edit.kind == Edit::Kind::add_node) labels.push_back(edit.label);
        if (edit.kind != Edit::Kind::add_edge) continue;
        edges.push_back({edit.node, edit.other});
        edge_labels.push_back(edit.label);
    }
    detail::Drawing drawing({std::move(labels), edges, edge_labels}, names);
    for (const Edit& edit : recourse.edits) drawing.mark(edit);
    const std::string title =
        detail::concat(name, " is ", recourse.edits.size(), recourse.edits.size() == 1 ? " edit" : " edits",
                       " from counterfactual ", recourse.counterfactual);
    return detail::svg_page(
        920, 620,
        detail::svg_text(16, 28, title, "font-size='17'") + detail::svg_text(16, 604, "added", "fill='#009e73'") +
            detail::svg_text(76, 604, "removed (dashed)", "fill='#d55e00'") +
            detail::svg_text(210, 604, "relabelled", "fill='#0072b2'") +
            detail::svg_text(310, 604,
                             "A node has its label inside, and its number beside it. Edges show labels other than 0.",
                             "fill='#555555'") +
            drawing.svg({20, 40}, {860, 540}, true));
}

}  // namespace meander
