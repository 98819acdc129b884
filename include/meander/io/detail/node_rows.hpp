#pragma once

#include <optional>
#include <string>

#include <meander/io/detail/table_reader.hpp>

namespace meander::detail {

/// Finds the node that each row of a table is about. With two sides, the side is in a column called "side", or is the
/// name of the nodes' column, or follows from the node's name.
class NodeRows {
public:
    NodeRows(const Table& table, const NodeNames& names)
        : table_(table),
          names_(names),
          key_(table.node_column()),
          side_column_(names.two_sided() ? column_named(table.header(), "side") : -1),
          side_(names.two_sided() && !table.header().empty() ? side_named(table.header()[key_]) : -1) {}

    /// Whether the column says something about the node, and not which it is.
    [[nodiscard]] bool holds_values(Index column) const {
        return column >= table_.first_column() && column != key_ && column != side_column_;
    }

    [[nodiscard]] std::optional<Node> find(const RowReader& row) {
        const int side = side_column_ < 0 ? side_ : side_named(row[side_column_]);
        if (side_column_ >= 0 && side < 0)
            row.fail("the side ", excerpt(row[side_column_]), " is neither ", sides()[0], " nor ", sides()[1]);
        if (side < 0 && names_.two_sided() && names_.find(row[key_], 0) && names_.find(row[key_], 1)) {
            row.fail("there is a node named ", excerpt(row[key_]), " on each side; head its column with ", sides()[0],
                     " or ", sides()[1], ", or add a column named side");
        }
        const std::optional<Node> node = side < 0 ? names_.find(row[key_]) : names_.find(row[key_], side);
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

    /// "movie" and "movie_id" are both the side "movieId".
    [[nodiscard]] int side_named(std::string_view word) const {
        if (word == sides()[0] || word == sides()[1]) return word == sides()[0] ? 0 : 1;
        const std::string stem = ColumnName(word).stem();
        const bool first = stem == ColumnName(sides()[0]).stem();
        return first == (stem == ColumnName(sides()[1]).stem()) ? -1 : first ? 0 : 1;
    }

    const Table& table_;
    const NodeNames& names_;
    Index key_;
    Index side_column_;
    int side_;
    Index matched_ = 0;
    Index unmatched_ = 0;
    std::string stranger_;
};

}  // namespace meander::detail
