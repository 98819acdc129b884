/// Pajek's .net files (Batagelj and Mrvar): *Vertices, and then any of *Edges, *Arcs, their lists, and *Matrix.
#pragma once

#include <meander/io/detail/declared_graph.hpp>
#include <meander/io/detail/header.hpp>
#include <meander/table/detail/cells.hpp>

namespace meander::detail {

class PajekParser {
public:
    PajekParser(const Source& source, const ReadOptions& options)
        : source_(source),
          graph_(source, options, GraphFormat::pajek),
          rows_(source, text_of(source), {.guarded_formulas = false}) {}

    [[nodiscard]] GraphFile parse() && {
        while (rows_.next()) rows_[0].starts_with('*') ? open_section() : read_row();
        if (!has_vertices_) source_.fail("has no *Vertices");
        require_whole_matrix();
        return std::move(graph_).finish(true);
    }

private:
    void open_section() {
        require_whole_matrix();
        section_ = lowercase(rows_[0]);
        if ((section_ == "*network" || section_ == "*vertices") && has_vertices_ && !in_extra_)
            rows_.fail("a second network starts here; save each in a file of its own");
        if (section_ == "*network") in_extra_ = false;
        // A project file goes on with values for the nodes, each under a *Vertices of its own.
        in_extra_ = in_extra_ || among(section_, " *partition *vector *permutation *cluster *hierarchy ");
        if (in_extra_ || section_ == "*network") return;
        if (section_ == "*vertices") {
            if (has_vertices_) rows_.fail("a second network starts here; save each in a file of its own");
            has_vertices_ = true;
            graph_.add_numbered_nodes(rows_.whole_number(1, "number of vertices"));
            first_side_ = rows_.size() > 2 ? rows_.whole_number(2, "size of the first side") : 0;
            if (first_side_ > graph_.size()) rows_.fail("the first side is larger than the network");
            graph_.set_sides(first_side_);
        } else if (!among(section_, " *edges *arcs *edgeslist *arcslist *matrix ")) {
            rows_.fail("the section ", excerpt(rows_[0]), " is not one of Pajek's");
        }
        if (section_ == "*matrix") graph_.take_mutual_arcs_as_edges();
        matrix_row_ = 0;
    }

    void read_row() {
        if (in_extra_) return;
        const bool arcs = section_.starts_with("*arcs");
        if (section_ == "*vertices") {
            graph_.set_label(graph_.numbered(rows_, 0), rows_[1]);
        } else if (section_ == "*edges" || section_ == "*arcs") {
            // Words such as "c Blue" may follow, with or without a weight before them.
            const bool weighted = is_numeric(rows_[2]) && !is_missing(rows_[2], true);
            graph_.add_edge({graph_.numbered(rows_, 0), graph_.numbered(rows_, 1)},
                            weighted ? std::optional(rows_.number(rows_[2], "weight")) : std::nullopt, arcs);
        } else if (section_.ends_with("list")) {
            for (Index column = 1; column < rows_.size(); ++column)
                graph_.add_edge({graph_.numbered(rows_, 0), graph_.numbered(rows_, column)}, std::nullopt, arcs);
        } else if (section_ == "*matrix") {
            read_matrix_row();
        } else if (has_vertices_) {
            rows_.fail("expected *Vertices");
        }
    }

    /// That of a network with two sides has a row for each node of the first, and a column for each of the second.
    [[nodiscard]] Index matrix_rows() const { return first_side_ > 0 ? first_side_ : graph_.size(); }

    void read_matrix_row() {
        if (matrix_row_ >= matrix_rows() || rows_.size() != graph_.size() - first_side_)
            rows_.fail("the matrix must be ", matrix_rows(), " x ", graph_.size() - first_side_);
        for (Index column = 0; column < rows_.size(); ++column) {
            if (const double weight = rows_.number(rows_[column], "weight"); weight != 0)
                graph_.add_edge({matrix_row_, static_cast<Node>(first_side_ + column)}, weight, first_side_ == 0);
        }
        ++matrix_row_;
    }

    void require_whole_matrix() const {
        if (section_ == "*matrix" && !in_extra_ && matrix_row_ != matrix_rows())
            source_.fail("the matrix has ", matrix_row_, " of its ", matrix_rows(), " rows");
    }

    const Source& source_;
    DeclaredGraph graph_;
    RowReader rows_;
    std::string section_;
    bool has_vertices_ = false;
    bool in_extra_ = false;
    Index first_side_ = 0;
    Node matrix_row_ = 0;
};

[[nodiscard]] inline GraphFile parse_pajek(const Source& source, const ReadOptions& options) {
    return PajekParser(source, options).parse();
}

}  // namespace meander::detail
