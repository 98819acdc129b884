/// What the words in a header mean.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/detail/text.hpp>
#include <meander/core/types.hpp>

namespace meander::detail {

/// `other` is known to be neither a node nor a weight, such as a time or a type.
enum class Role : std::uint8_t { unknown, source, target, node, weight, label, other };

namespace vocabulary {
inline constexpr std::string_view source = " source src from origin sender orig citing follower caller payer ";
inline constexpr std::string_view target =
    " target dst dest destination tgt trg to receiver recipient cited followee followed callee payee ";
/// Two columns of these hold nodes of one kind.
inline constexpr std::string_view peers =
    " node vertex id name u v i j head tail start end parent child friend neighbor neighbour contact partner manager "
    "subject object entity interactor home away ";
inline constexpr std::string_view people =
    " user customer author actor person member reviewer buyer listener student visitor player viewer reader client "
    "patient account developer uid ";
inline constexpr std::string_view things =
    " item movie film product book isbn asin sku song track artist album paper article document venue institute tag "
    "business place restaurant game anime course video page post app recipe job repo keyword word term gene protein "
    "drug disease iid ";
inline constexpr std::string_view weight =
    " weight weights w wt edgeweight rating sign strength value count score amount gewicht poids peso ";
inline constexpr std::string_view label = " label labels class group community cluster category ";
inline constexpr std::string_view other =
    " time timestamp ts t date datetime year month day hour at epoch created updated since edge index idx row unnamed "
    "key "
    "type kind relation rel relationship predicate metaedge step interaction port sport dport protocol proto layer "
    "code status ";
/// Not plain enough to prefer to another column, but a weight if it stands alone.
inline constexpr std::string_view quantity =
    " n num number total sum freq frequency distance dist length km cost price quantity qty volume flow capacity "
    "duration similarity correlation probability confidence trust traffic  intensity size len ";
inline constexpr std::string_view time = " time timestamp ts t date datetime epoch created updated since at year ";
inline constexpr std::string_view type =
    " type kind relation rel relationship predicate metaedge interaction edgetype ";
/// Weights that say how strong a tie is, where two opinions have a mean. Two payments have none.
inline constexpr std::string_view strength =
    " weight weights w wt edgeweight rating sign strength score value similarity correlation trust distance dist "
    "length km gewicht poids peso ";

}  // namespace vocabulary

/// A column's name in lower case, split at marks, capitals and digits: "FromNodeId2" is from, node, id, 2.
struct ColumnName {
    /// Without what only says that it is an id, or which of two.
    std::vector<std::string> words;
    /// 1, 2, a or b, as in "protein1" and "Gene B"; or empty.
    std::string twin;
    bool is_id = false;

    explicit ColumnName(std::string_view text) {
        const auto kind = [](char c) {
            return c >= '0' && c <= '9'                        ? '0'
                   : c >= 'A' && c <= 'Z'                      ? 'A'
                   : (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? 'a'
                                                               : ' ';
        };
        for (std::size_t k = 0; k < text.size(); ++k) {
            const char before = k == 0 ? ' ' : kind(text[k - 1]);
            if (kind(text[k]) == ' ') continue;
            if (kind(text[k]) != before && (before != 'A' || kind(text[k]) != 'a')) words.emplace_back();
            words.back() += lowercase(text.substr(k, 1));
        }
        for (bool shorter = true; shorter && !words.empty();) shorter = drop_ending();
    }

    [[nodiscard]] std::string stem() const {
        std::string joined;
        for (const std::string& word : words) joined += word;
        return joined;
    }

    /// By the whole name alone, as in "Source", "from_node" and "node 1".
    [[nodiscard]] Role plain_role() const { return role_of_word(stem()); }

    /// Also by its first or last word, as in "source_ip", "combined_score" and "created_at".
    [[nodiscard]] Role role() const {
        if (const Role plain = plain_role(); plain != Role::unknown || words.size() < 2) return plain;
        const Role last = role_of_word(words.back());
        const Role first = role_of_word(words.front());
        if (last != Role::node && last != Role::unknown) return last;
        if (is_id && among(words.front(), " start end ")) return words.front() == "start" ? Role::source : Role::target;
        return first == Role::source || first == Role::target || (first == Role::weight && !is_id) ? first : last;
    }

private:
    static Role role_of_word(std::string_view word) {
        using namespace vocabulary;
        if (among(word, source)) return Role::source;
        if (among(word, target)) return Role::target;
        if (among(word, peers) || among(word, people) || among(word, things)) return Role::node;
        if (among(word, weight)) return Role::weight;
        if (among(word, label)) return Role::label;
        return among(word, other) ? Role::other : Role::unknown;
    }

    bool drop_ending() {
        std::string& last = words.back();
        const bool marks_twin = is_digits(last) || last == "a" || last == "b";
        if (words.size() > 1 && (marks_twin || among(last, " id ids name node vertex token "))) {
            if (marks_twin) twin = last;
            is_id = is_id || last == "id";
            words.pop_back();
            return true;
        }
        // The same written as one word, such as "userid" or "nodea".
        const auto splits_off = [&](std::string_view ending) {
            return last.size() >= ending.size() + 2 && last.ends_with(ending) &&
                   role_of_word(last.substr(0, last.size() - ending.size())) != Role::unknown;
        };
        constexpr std::array<std::string_view, 6> endings{"id", "name", "node", "vertex", "a", "b"};
        const auto found = static_cast<std::size_t>(std::ranges::find_if(endings, splits_off) - endings.begin());
        if (found == endings.size() || role_of_word(last) != Role::unknown) return false;
        last.resize(last.size() - endings[found].size());
        words.emplace_back(endings[found]);
        return true;
    }
};

inline Role role_of(std::string_view column_name) { return ColumnName(column_name).role(); }

/// The first column with this role, or -1.
inline Index column_with(const std::vector<std::string>& header, Role role) {
    const auto found =
        std::find_if(header.begin(), header.end(), [role](const auto& name) { return role_of(name) == role; });
    return found == header.end() ? -1 : found - header.begin();
}

/// The first column of this name, in any letter case, or -1.
inline Index column_named(const std::vector<std::string>& header, std::string_view name) {
    const auto found = std::find_if(header.begin(), header.end(),
                                    [wanted = lowercase(name)](const auto& each) { return lowercase(each) == wanted; });
    return found == header.end() ? -1 : found - header.begin();
}

inline bool names_nodes(Role role) { return role == Role::node || role == Role::source || role == Role::target; }

/// Whether two columns are plainly the ends of edges: words for nodes, or twins such as "airport1" and "airport2".
inline bool are_ends(const ColumnName& a, const ColumnName& b) {
    if (names_nodes(a.role()) && names_nodes(b.role())) return true;
    return a.role() == Role::unknown && !a.twin.empty() && !b.twin.empty() && a.twin != b.twin && a.stem() == b.stem();
}

/// Whether two columns plainly hold nodes of different kinds, such as users and films.
inline bool are_two_kinds(const ColumnName& a, const ColumnName& b) {
    using namespace vocabulary;
    if (a.role() != Role::node || b.role() != Role::node) return false;
    const std::string& first = a.words.back();
    const std::string& second = b.words.back();
    const auto is_kind = [](const std::string& word) { return among(word, people) || among(word, things); };
    // A gene and a protein, or an item and a product, may be two words for one kind.
    const auto both = [&](std::string_view words) { return among(first, words) && among(second, words); };
    return first != second && is_kind(first) && is_kind(second) && !both(people) && !both(" gene protein ") &&
           !both(" item product sku asin ");
}

}  // namespace meander::detail
