#pragma once

#include <optional>
#include <string>

#include <meander/io/detail/table_reader.hpp>

namespace meander::detail {

/// Finds the node that each row of a table is about. With two sides, the side is given, or is in a column called
/// "side", or is the name of the nodes' column, or is the only one whose nodes are all there, or follows from the
/// node's name.
class NodeRows {
public:
    NodeRows(const TableReader& table, const NodeNames& names, std::string_view side = {})
        : table_(table),
          names_(names),
          key_(table.node_column()),
          side_column_(names.two_sided() && side.empty() ? column_named(table.header(), "side") : -1) {
        refuse(!side.empty() && !names.two_sided(), "side", "on a graph without two sides");
        if (!names.two_sided() || side_column_ >= 0) return;
        side_ = side_named(!side.empty() || table.header().empty() ? side : table.header()[key_]);
        require(side.empty() || side_ >= 0, "`side` must be ", sides()[0], " or ", sides()[1], ", not ", excerpt(side));
        if (side_ < 0) side_ = only_side_covered();
    }

    /// -1 if there are none, or if it differs from row to row.
    [[nodiscard]] int side() const { return side_; }

    [[nodiscard]] bool holds_values(Index column) const {
        return table_.holds_values(column) && column != side_column_;
    }

    [[nodiscard]] std::optional<Node> find(const RowReader& row) {
        const int side = side_column_ < 0 ? side_ : side_named(row[side_column_]);
        if (side_column_ >= 0 && side < 0)
            row.fail("the side ", excerpt(row[side_column_]), " is neither ", sides()[0], " nor ", sides()[1]);
        if (side < 0 && names_.two_sided() && names_.find(row[key_], 0) && names_.find(row[key_], 1)) {
            row.fail("there is a node named ", excerpt(row[key_]), " on each side; head its column with ", sides()[0],
                     " or ", sides()[1], ", add a column named side, or set `side`");
        }
        const auto named = [&](std::string_view id) { return side < 0 ? names_.find(id) : names_.find(id, side); };
        std::optional<Node> node = named(row[key_]);
        if (const auto plain = node ? std::nullopt : respelt_integer(row[key_])) node = named(*plain);
        matched_ += node ? 1 : 0;
        if (!node && unmatched_++ == 0) stranger_ = row[key_];
        return node;
    }

    [[nodiscard]] Index unmatched() const { return unmatched_; }

    void require_match() const {
        if (matched_ > 0 || unmatched_ == 0 || names_.size() == 0) return;
        table_.source().fail("matches no node: it has ", excerpt(stranger_), ", but the nodes are named like ",
                             excerpt(names_[0]));
    }

private:
    [[nodiscard]] const std::array<std::string, 2>& sides() const { return names_.sides().names; }

    [[nodiscard]] int only_side_covered() const {
        const ColumnCensus ids = table_.census(key_);
        // A few ids may cover a side by chance.
        constexpr Index enough_ids = 10;
        if (ids.different() < enough_ids) return -1;
        std::array covered{true, true};
        for (Node u = 0; u < names_.size(); ++u)
            covered[names_.side(u)] = covered[names_.side(u)] && ids.has(names_[u]);
        if (covered[0] == covered[1]) return -1;
        // A table of all the users may be one of some items as well, unless it has no other ids.
        const int side = covered[0] ? 0 : 1;
        const auto elsewhere = [&](const std::string& id) {
            return !names_.find(id, side) && names_.find(id, 1 - side);
        };
        return std::ranges::any_of(ids.values, elsewhere) ? -1 : side;
    }

    /// "movie" and "movie_id" are both the side "movieId".
    [[nodiscard]] int side_named(std::string_view word) const {
        if (word == sides()[0] || word == sides()[1]) return word == sides()[0] ? 0 : 1;
        const std::string stem = ColumnName(word).stem();
        const bool first = stem == ColumnName(sides()[0]).stem();
        return first == (stem == ColumnName(sides()[1]).stem()) ? -1 : first ? 0 : 1;
    }

    const TableReader& table_;
    const NodeNames& names_;
    Index key_;
    Index side_column_;
    int side_ = -1;
    Index matched_ = 0;
    Index unmatched_ = 0;
    std::string stranger_;
};

}  // namespace meander::detail
