/// The first step of reading an edge list: deciding which columns hold what. The options settle it, or else the
/// header's words; the values can only raise a doubt, and then the file is refused.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <meander/io/detail/lookalikes.hpp>

namespace meander::detail {

class EdgeLayoutChooser {
public:
    EdgeLayoutChooser(const TableReader& table, const ReadOptions& options)
        : table_(table), options_(options), sample_(table), layout_{.header = table.header()} {
        // A line of counts, or pandas' "0,1,2", is skipped but says nothing.
        if (std::ranges::all_of(layout_.header, is_numeric)) layout_.header.clear();
        for (const std::string& word : layout_.header) names_.emplace_back(word);
    }

    [[nodiscard]] GraphLayout choose() && {
        if (table_.header().empty() && !table_.knows_header()) reject_count_line(table_, sample_);
        choose_ends();
        choose_sides();
        choose_types();
        choose_timestamps();
        if (!options_.unweighted) layout_.weight_column = choose_weights();
        choose_bare_timestamps();
        layout_.weighted = layout_.weight_column >= 0;
        return std::move(layout_);
    }

private:
    template <Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        table_.source().fail(parts...);
    }

    [[nodiscard]] Role role(Index column) const {
        return column < std::ssize(names_) ? names_[column].role() : Role::unknown;
    }
    [[nodiscard]] bool plainly_ends(Index a, Index b) const {
        return std::max(a, b) < std::ssize(names_) && are_ends(names_[a], names_[b]);
    }
    [[nodiscard]] bool is_end(Index column) const {
        return column == layout_.source_column || column == layout_.target_column;
    }

    [[nodiscard]] bool is_taken(Index column) const {
        return is_end(column) || column == layout_.type_column || column == layout_.timestamp_column;
    }

    [[nodiscard]] Index requested(const std::string& request, std::string_view wanted) const {
        const Index column = table_.requested_column(request, wanted);
        if (is_taken(column))
            fail(table_.describe(column), " holds ", is_end(column) ? "nodes" : "something else",
                 ", so it cannot hold the ", wanted);
        return column;
    }

    /// The one column that is free and suits; -1 if there is none, or if there are several and none has a plain name.
    [[nodiscard]] Index only_column(std::string_view words, FunctionRef<bool(Index)> suits) const {
        const Index weights =
            options_.weight_column.empty() ? -1 : table_.requested_column(options_.weight_column, "weights");
        std::vector<Index> found;
        for (Index column = 0; column < std::ssize(names_); ++column) {
            if (!is_taken(column) && column != weights && !names_[column].words.empty() &&
                among(names_[column].words.back(), words) && suits(column))
                found.push_back(column);
        }
        if (found.size() > 1) std::erase_if(found, [&](Index column) { return names_[column].words.size() > 1; });
        return found.size() == 1 ? found[0] : -1;
    }

    void choose_types() {
        if (!options_.type_column.empty()) layout_.type_column = requested(options_.type_column, "types");
        if (layout_.type_column >= 0) return;
        layout_.type_column = only_column(vocabulary::type, [&](Index column) {
            // Gephi's Type is the direction, and a source_type or an item_type is a node's.
            const std::vector<std::string>& words = names_[column].words;
            const ColumnCensus& values = sample_[column];
            return (words.size() == 1 || !names_nodes(role_of(words.front()))) && values.filled > 0 &&
                   !values.has("Directed") && !values.has("Undirected") && !values.has_fractions();
        });
    }

    void choose_timestamps() {
        refuse(!options_.timestamps && !options_.timestamp_column.empty(), "timestamp_column",
               "with `timestamps = false`");
        if (!options_.timestamp_column.empty())
            layout_.timestamp_column = requested(options_.timestamp_column, "timestamps");
        if (!options_.timestamps || layout_.timestamp_column >= 0) return;
        layout_.timestamp_column = only_column(vocabulary::time, [&](Index column) {
            // A travel_time is a duration.
            return sample_[column].filled > 0 &&
                   (names_[column].words.size() == 1 || !sample_[column].numeric() || are_times(sample_[column]));
        });
    }

    /// Without a header, Unix times in the last of three or four columns, as ratings and KONECT's files have them.
    void choose_bare_timestamps() {
        constexpr double beyond_dates = 1e8;
        const Index last = sample_.width() - 1;
        if (options_.timestamps && layout_.timestamp_column < 0 && names_.empty() && last >= 2 && last <= 3 &&
            !is_taken(last) && last != layout_.weight_column && are_times(sample_[last]) &&
            sample_[last].numbers.back() > beyond_dates)
            layout_.timestamp_column = last;
    }

    void choose_ends() {
        if (options_.triples) {
            for (const auto& [request, name] : {std::pair{&options_.source_column, "source_column"},
                                                {&options_.target_column, "target_column"},
                                                {&options_.type_column, "type_column"}})
                refuse(!request->empty(), name, "with `triples`");
            const Index first = table_.first_column();
            if (sample_.columns() < first + 3) fail("has no triples: each row needs a source, a type and a target");
            // A header such as head,tail,relation has another order.
            const bool type_last = first + 2 < std::ssize(names_) && among(names_[first + 2].stem(), vocabulary::type);
            std::tie(layout_.source_column, layout_.type_column, layout_.target_column) =
                std::tuple(first, first + (type_last ? 2 : 1), first + (type_last ? 1 : 2));
            return;
        }
        if (options_.source_column.empty() && options_.target_column.empty()) {
            find_ends();
            return;
        }
        if (options_.source_column.empty() || options_.target_column.empty())
            throw UnusedOption("`source_column` and `target_column` go together");
        layout_.source_column = table_.requested_column(options_.source_column, "sources");
        layout_.target_column = table_.requested_column(options_.target_column, "targets");
        if (layout_.source_column == layout_.target_column)
            fail(table_.describe(layout_.source_column), " cannot hold both the sources and the targets");
    }

    void find_ends() {
        reject_labelled_matrix(table_);
        // The columns that the header does not rule out.
        std::vector<Index> open;
        for (Index column = table_.first_column(); column < sample_.columns(); ++column) {
            if (role(column) == Role::unknown || names_nodes(role(column))) open.push_back(column);
        }
        const Index spare = std::ssize(names_) - table_.first_column() - 2;
        const auto ask = [&] {
            fail(
                "has more columns than two, and their names do not say which hold the nodes; set `source_column` and "
                "`target_column`");
        };
        if (open.size() < 2 && spare > 0) ask();
        if (open.size() < 2) open = {table_.first_column(), table_.first_column() + 1};
        const auto take = [&](Index source, Index target) {
            const bool reversed = role(source) == Role::target && role(target) == Role::source;
            layout_.source_column = reversed ? target : source;
            layout_.target_column = reversed ? source : target;
        };
        const Index source = column_with(layout_.header, Role::source);
        const Index target = column_with(layout_.header, Role::target);
        const bool worded = source >= 0 && target >= 0;
        if (!worded && open.size() > 2 && describes_one_node(open[0], open[1])) {
            fail(table_.describe(open[0]), " and ", table_.describe(open[1]), " seem to describe one node; say which ",
                 "columns hold the ends with `source_column` and `target_column`");
        }
        const auto names_a_kind = [&](Index column) {
            return role(column) == Role::node && names_[column].stem() != "id";
        };
        // The others that could hold nodes too, for all that their names say.
        std::vector<Index> rivals(open.begin() + 2, open.end());
        std::erase_if(rivals, [&](Index column) {
            return column >= std::ssize(names_) ||
                   (role(column) == Role::unknown && !names_[column].is_id &&
                    (is_quantity(names_[column]) || sample_[column].has_fractions())) ||
                   describes_one_node(open[0], column) || describes_one_node(open[1], column);
        });
        if (plainly_ends(open[0], open[1]) && (!worded || (names_a_kind(open[0]) && names_a_kind(open[1])))) {
            const bool generic = !names_a_kind(open[0]) && role(open[0]) == Role::node && names_[open[0]].twin.empty();
            const auto is_kind = [&](Index column) {
                return role(column) == Role::node && (among(names_[column].words.back(), vocabulary::people) ||
                                                      among(names_[column].words.back(), vocabulary::things));
            };
            // Beside a user and an item, a third kind is in doubt; beside a bare id, anything is.
            if (!worded && (generic ? !rivals.empty() : std::ranges::any_of(rivals, is_kind))) ask();
            take(open[0], open[1]);
            return;
        }
        if (worded) {
            take(source, target);
            return;
        }
        for (std::size_t b = 2; b < open.size(); ++b) {
            for (std::size_t a = 0; a < b; ++a) {
                if (!plainly_ends(open[a], open[b])) continue;
                fail("the nodes may be in the first columns, or in ", table_.describe(open[a]), " and ",
                     table_.describe(open[b]), "; say which with `source_column` and `target_column`");
            }
        }
        take(open[0], open[1]);
        if (options_.weight_column.empty() && options_.type_column.empty())
            reject_other_shapes(table_, sample_, open[0], open[1]);
        for (const std::string* request :
             {&options_.weight_column, &options_.type_column, &options_.timestamp_column}) {
            if (!request->empty()) std::erase(rivals, table_.requested_column(*request, "values"));
        }
        if (!rivals.empty()) ask();
    }

    /// As "user_id" and "user_name" do.
    [[nodiscard]] bool describes_one_node(Index a, Index b) const {
        return b < std::ssize(names_) && names_[a].stem() == names_[b].stem() && names_[a].twin == names_[b].twin &&
               names_[a].is_id != names_[b].is_id;
    }

    void choose_sides() {
        const Index source = layout_.source_column;
        const Index target = layout_.target_column;
        const bool named = std::max(source, target) < std::ssize(names_);
        const auto is_banner = [](std::string_view line) {
            const std::vector<std::string_view> words = split(line, "% \t");
            return line.starts_with('%') && !words.empty() && words[0] == "bip";
        };
        const bool said = std::ranges::any_of(table_.opening_comments(), is_banner) ||
                          (named && are_two_kinds(names_[source], names_[target]));
        if (options_.bipartite.value_or(said)) {
            layout_.sides = named && layout_.header[source] != layout_.header[target]
                                ? std::array{layout_.header[source], layout_.header[target]}
                                : std::array<std::string, 2>{"source", "target"};
        }
        if (options_.bipartite || said) return;
        const bool two_ids = named && names_[source].is_id && names_[target].is_id &&
                             names_[source].stem() != names_[target].stem() && !is_one_kind(source) &&
                             !is_one_kind(target);
        if ((two_ids && sample_[source].integers() && sample_[target].integers()) ||
            (!named && table_.dialect().doubled))
            ask_for_sides(table_.source(), concat(table_.describe(source), " and ", table_.describe(target)));
    }

    [[nodiscard]] bool is_one_kind(Index column) const {
        return role(column) == Role::source || role(column) == Role::target ||
               among(names_[column].words.back(), vocabulary::peers);
    }

    [[nodiscard]] Index choose_weights() const {
        if (!options_.weight_column.empty()) return requested(options_.weight_column, "weights");
        Index next = std::max(layout_.source_column, layout_.target_column) + 1;
        while (next >= std::ssize(names_) && is_taken(next)) ++next;
        if (const Index named = named_weights(); named >= 0) return named;
        reject_labelled_pairs();
        if (next >= std::ssize(names_) && next < sample_.width()) {
            if (layout_.source_column + layout_.target_column > 2 * table_.first_column() + 1)
                ask_for_weights(table_, next, "follows the nodes, but nothing says whether it holds weights");
            // OpenKE counts its facts on the first line, and then lists head, tail and relation.
            if (table_.header().size() == 1 && is_digits(table_.header()[0]) && sample_[next].integers() && next == 2)
                ask_for_weights(table_, next,
                                "may hold the types of facts, as in OpenKE's files, which `type_column = 3` reads");
            reject_false_weights(table_, sample_, next);
            return next;
        }
        std::vector<Index> numeric;
        for (Index column = table_.first_column(); column < std::ssize(names_); ++column) {
            if (!is_taken(column) && role(column) == Role::unknown && !names_[column].is_id &&
                sample_[column].numeric())
                numeric.push_back(column);
        }
        if (numeric.empty()) return -1;
        if (numeric.size() > 1 || numeric[0] != next || !(is_quantity(names_[next]) || sample_[next].has_fractions()))
            ask_for_weights(table_, numeric[0], "has numbers, but nothing says whether they are weights");
        reject_false_weights(table_, sample_, next);
        return next;
    }

    /// A training set for links lists the pairs that are no edges too.
    void reject_labelled_pairs() const {
        for (Index column = table_.first_column(); column < std::ssize(names_); ++column) {
            const bool judges = role(column) == Role::label ||
                                among(names_[column].stem(), " y link linked exists edge isedge islink connected ");
            if (is_taken(column) || !judges || sample_[column].different() != 2) continue;
            const auto says_no = [](const std::string& value) {
                return to_truth(value) == false || to_number(value).value_or(1) <= 0;
            };
            if (std::ranges::any_of(sample_[column].values, says_no))
                ask_for_weights(table_, column, "may say which pairs are edges");
        }
    }

    /// The column called "weight", or else by another such word, or else by a name that has one; -1 if there is none.
    [[nodiscard]] Index named_weights() const {
        if (const Index exact = column_named(layout_.header, "weight"); exact >= 0 && !is_end(exact)) return exact;
        for (const bool plainly : {true, false}) {
            std::vector<Index> found;
            for (Index column = 0; column < std::ssize(names_); ++column) {
                const bool has_numbers = sample_[column].numeric() || sample_[column].filled == 0;
                if (!is_taken(column) && (plainly ? names_[column].plain_role() == Role::weight
                                                  : role(column) == Role::weight && has_numbers))
                    found.push_back(column);
            }
            if (found.size() > 1)
                ask_for_weights(table_, found[0], "may hold the weights, and so may " + table_.describe(found[1]));
            if (found.size() == 1) return found[0];
        }
        return -1;
    }

    /// A plural counts something, as "passengers" does.
    static bool is_quantity(const ColumnName& name) {
        return std::ranges::any_of(name.words, [](const std::string& word) {
            return among(word, vocabulary::quantity) ||
                   (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us"));
        });
    }

    const TableReader& table_;
    const ReadOptions& options_;
    EdgeSample sample_;
    GraphLayout layout_;
    std::vector<ColumnName> names_;
};

[[nodiscard]] inline TableReader edge_table(const Source& source, const ReadOptions& options) {
    TableReader table(source, options.table,
                      {.count = 2,
                       .requests = {options.source_column, options.target_column, options.weight_column,
                                    options.type_column, options.timestamp_column}});
    if (table.width() == 0) source.fail("has no edges");
    return table;
}

[[nodiscard]] inline GraphLayout choose_edge_layout(const TableReader& table, const ReadOptions& options) {
    return EdgeLayoutChooser(table, options).choose();
}

}  // namespace meander::detail
