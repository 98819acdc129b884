/// One rank's share of an edge list: the lines that start within its part of the bytes.
#pragma once

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include <meander/distributed/petsc.hpp>
#include <meander/io/detail/edge_parser.hpp>
#include <meander/io/read_graph.hpp>

namespace meander::distributed::detail {

struct EdgeShare {
    /// Source and target of each edge in turn.
    std::vector<PetscInt> ends{};
    std::vector<double> weights{};
    bool weighted = false;
    std::string layout{};
};

/// The whole lines that start from byte `begin` to before byte `end`.
inline Source lines_between(const std::filesystem::path& path, Index begin, Index end) {
    std::ifstream file(path, std::ios::binary);
    if (!file) fail_with_errno("read", path);
    const auto next_line = [&](Index position) -> Index {
        if (position == 0) return 0;
        file.clear();
        file.seekg(position - 1).ignore(std::numeric_limits<std::streamsize>::max(), '\n');
        return position - 1 + file.gcount();
    };
    begin = next_line(begin);
    end = next_line(end);
    require_memory(2 * static_cast<double>(end - begin), concat("a share of ", path.string()), "use more machines");
    Source source{.name = path.string(), .bytes = std::string(end - begin, '\0')};
    file.clear();
    if (!file.seekg(begin).read(source.bytes.data(), end - begin)) fail_with_errno("read", path);
    return source;
}

inline PetscInt node_id(const RowReader& row, std::string_view name) {
    if (!is_digits(name) || (name.size() > 1 && name[0] == '0'))
        row.fail(
            "the node ", excerpt(name),
            " is not a plain integer; on several machines, nodes must be numbers from 0 up, without leading zeros");
    PetscInt id = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), id).ec != std::errc{} ||
        id == std::numeric_limits<PetscInt>::max()) {
        row.fail("the node ", excerpt(name), " is beyond the ", 8 * sizeof(PetscInt),
                 "-bit indices of this PETSc; renumber the nodes, or use a PETSc configured with 64-bit indices");
    }
    return id;
}

/// Every rank reads the top of the file, and so they agree on its layout.
inline EdgeShare read_share(MPI_Comm comm, const std::filesystem::path& path, const ReadOptions& options) {
    constexpr Index top_bytes = Index{1} << 16;
    EdgeShare edges;
    Source share;
    Dialect dialect;
    std::optional<EdgeParser> parser;
    Index header_bytes = 0;
    together(comm, [&] {
        require(options.direction != Direction::directed, "only undirected graphs are read on several machines");
        std::error_code error;
        const auto size = static_cast<Index>(std::filesystem::file_size(path, error));
        if (error) throw FileError(concat("cannot read ", path.string(), ": ", error.message()));
        const Source top = lines_between(path, 0, std::min(size, top_bytes));
        if (const GraphFormat format = graph_format(top, options); format != GraphFormat::edge_list) {
            top.fail("is ", name_of(format), ", but only edge lists are read on several machines");
        }
        const TableReader table = edge_table(top, options);
        const GraphLayout layout = choose_edge_layout(table, options);
        if (layout.sides) top.fail("has two sides, which on several machines must be numbered as one");
        dialect = table.dialect();
        parser.emplace(table, layout, options);
        edges = {.weighted = layout.weighted, .layout = layout.describe()};
        const Index body = table.rows().after_this_row().data() - top.bytes.data();
        const auto cut = [&](Index rank) { return body + 1 + (size - body - 1) * rank / ranks_in(comm); };
        header_bytes = rank_in(comm) == 0 ? body : 0;
        share = lines_between(path, rank_in(comm) == 0 ? 0 : cut(rank_in(comm)), cut(rank_in(comm) + 1));
    });
    share.first_line += sum_before(comm, std::ranges::count(share.bytes, '\n'));
    together(comm, [&] {
        RowReader rows(share, std::string_view(share.bytes).substr(header_bytes), dialect);
        parser->for_each_edge(rows, [&](std::string_view source, std::string_view target, double weight) {
            if (weight == 0 && !edges.weighted)
                rows.fail("on several machines, an isolated node needs a file with weights");
            edges.ends.push_back(node_id(rows, source));
            edges.ends.push_back(node_id(rows, target));
            if (edges.weighted) edges.weights.push_back(weight);
        });
    });
    return edges;
}

}  // namespace meander::distributed::detail
