/// Turns the names in a file into node numbers, in parallel and independently of the order of the lines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/graph/detail/assemble.hpp>
#include <meander/graph/names.hpp>
#include <meander/io/source.hpp>

namespace meander::detail {

/// Gives provisional codes to the names in one piece of a file. Most files name nodes by small numbers, which are
/// their own codes; any other name is hashed, and the k-th of them gets the code -1 - k.
class NameCodes {
public:
    explicit NameCodes(Node number_limit) : number_limit_(number_limit) {}

    /// The text must outlive this table.
    MEANDER_INLINE Node operator()(std::string_view name) {
        if (name.size() <= 9 && (name[0] != '0' || name.size() == 1)) {
            unsigned number = 0;
            bool digits = true;
            for (const char c : name) {
                const auto digit = static_cast<unsigned>(c - '0');
                digits &= digit <= 9;
                number = 10 * number + digit;
            }
            if (digits && number < static_cast<unsigned>(number_limit_)) {
                numbers_end_ = std::max(numbers_end_, static_cast<Node>(number) + 1);
                return static_cast<Node>(number);
            }
        }
        return -1 - intern(name);
    }

    /// For text that does not last.
    Node copying(std::string_view name) {
        const std::size_t known = texts_.size();
        const Node code = (*this)(name);
        if (texts_.size() == known) return code;
        if (!copies_) copies_ = std::make_shared<std::deque<std::string>>();
        texts_.back() = copies_->emplace_back(name);
        return code;
    }

    /// Nothing if it is too large or negative, and so must be given as text.
    [[nodiscard]] std::optional<Node> of_number(std::int64_t number) {
        if (number < 0 || number >= number_limit_) return std::nullopt;
        numbers_end_ = std::max(numbers_end_, static_cast<Node>(number) + 1);
        return static_cast<Node>(number);
    }

    [[nodiscard]] Node numbers_end() const { return numbers_end_; }
    [[nodiscard]] const std::vector<std::string_view>& texts() const { return texts_; }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Node text = -1;
    };

    Node intern(std::string_view name) {
        if (2 * texts_.size() >= slots_.size()) grow();
        const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
        for (std::size_t i = hash;; ++i) {
            Slot& slot = slots_[i & (slots_.size() - 1)];
            if (slot.text < 0) {
                slot = {.hash = hash, .text = static_cast<Node>(texts_.size())};
                texts_.push_back(name);
            }
            if (slot.hash == hash && texts_[slot.text] == name) return slot.text;
        }
    }

    void grow() {
        require_index_range(static_cast<double>(slots_.size()), "nodes");
        std::vector<Slot> larger(std::max<std::size_t>(64, 2 * slots_.size()));
        for (const Slot& slot : slots_) {
            if (slot.text < 0) continue;
            std::size_t i = slot.hash;
            while (larger[i & (larger.size() - 1)].text >= 0) ++i;
            larger[i & (larger.size() - 1)] = slot;
        }
        slots_ = std::move(larger);
    }

    Node number_limit_;
    Node numbers_end_ = 0;
    std::vector<Slot> slots_;
    std::vector<std::string_view> texts_;
    /// Shared, so that the views of them stay valid in a copy of this table.
    std::shared_ptr<std::deque<std::string>> copies_;
};

/// The edges in one piece of a file, between codes. The text of the names must outlive it.
struct CodedEdges {
    NameCodes codes;
    EdgeList edges{};
    /// Nodes that may have no edge. With two sides, they are on the first.
    std::vector<Node> nodes{};

    /// Numbers index a table directly, which must not be much larger than the file.
    explicit CodedEdges(const Source& source)
        : codes(static_cast<Node>(std::min<Index>(
              (source.table ? 4 * source.table->rows() : std::ssize(source.bytes) / 4) + 1024, 1'000'000'000))) {}

    void add_node(std::string_view name) { nodes.push_back(codes(name)); }
    void add_edge(std::string_view source, std::string_view target) {
        edges.pairs.push_back({codes(source), codes(target)});
    }
};

/// Sorts all the names, and replaces the codes by their positions.
inline std::vector<std::string> number_names(std::span<CodedEdges> pieces, Workspace& workspace) {
    Node numbers_end = 0;
    std::vector<std::string_view> texts;
    for (const CodedEdges& piece : pieces) {
        numbers_end = std::max(numbers_end, piece.codes.numbers_end());
        texts.insert(texts.end(), piece.codes.texts().begin(), piece.codes.texts().end());
    }
    std::sort(texts.begin(), texts.end(), name_precedes);
    texts.erase(std::unique(texts.begin(), texts.end()), texts.end());

    std::vector<bool> used(numbers_end);
    const auto use = [&](Node code) {
        if (code >= 0 && !used[code]) used[code] = true;
    };
    for (const CodedEdges& piece : pieces) {
        for (const Node code : piece.nodes) use(code);
        for (const auto [source, target] : piece.edges.pairs) {
            use(source);
            use(target);
        }
    }

    std::vector<std::string> names;
    std::vector<Node> node_of_number(numbers_end);
    std::vector<Node> node_of_text;
    const auto add_texts = [&](const auto& while_true) {
        while (node_of_text.size() < texts.size() && while_true(texts[node_of_text.size()])) {
            names.emplace_back(texts[node_of_text.size()]);
            node_of_text.push_back(static_cast<Node>(names.size() - 1));
        }
    };
    for (Node number = 0; number < numbers_end; ++number) {
        if (!used[number]) continue;
        std::string name = concat(number);
        add_texts([&](std::string_view text) { return name_precedes(text, name); });
        node_of_number[number] = static_cast<Node>(names.size());
        names.push_back(std::move(name));
    }
    add_texts([](std::string_view) { return true; });
    require_index_range(static_cast<double>(names.size()), "nodes");

    workspace.for_each(std::ssize(pieces), [&](Index piece, Workspace&) {
        std::vector<Node> local;
        for (const std::string_view text : pieces[piece].codes.texts()) {
            local.push_back(
                node_of_text[std::lower_bound(texts.begin(), texts.end(), text, name_precedes) - texts.begin()]);
        }
        const auto node = [&](Node code) { return code >= 0 ? node_of_number[code] : local[-1 - code]; };
        for (NodePair& pair : pieces[piece].edges.pairs) pair = {node(pair.source), node(pair.target)};
        for (Node& code : pieces[piece].nodes) code = node(code);
    });
    return names;
}

/// Makes a name that is both a source and a target two nodes. The sources come first.
inline NodeNames split_sides(const std::vector<std::string>& shared, std::span<CodedEdges> pieces, Sides sides) {
    std::array<std::vector<Node>, 2> nodes{std::vector<Node>(shared.size()), std::vector<Node>(shared.size())};
    for (const CodedEdges& piece : pieces) {
        for (const Node node : piece.nodes) nodes[0][node] = 1;
        for (const auto [source, target] : piece.edges.pairs) nodes[0][source] = nodes[1][target] = 1;
    }
    std::vector<std::string> names;
    for (const int side : {0, 1}) {
        for (std::size_t k = 0; k < shared.size(); ++k) {
            if (std::exchange(nodes[side][k], static_cast<Node>(names.size())) == 0) continue;
            names.push_back(shared[k]);
            sides.of_node.push_back(static_cast<std::uint8_t>(side));
        }
    }
    require_index_range(static_cast<double>(names.size()), "nodes");
    for (CodedEdges& piece : pieces) {
        for (NodePair& pair : piece.edges.pairs) pair = {nodes[0][pair.source], nodes[1][pair.target]};
    }
    return {std::move(names), std::move(sides)};
}

struct NamedEdges {
    NodeNames names;
    std::vector<EdgeList> lists;
};

/// Takes the edges out of the pieces.
inline NamedEdges named_edges(std::vector<std::string> names, std::span<CodedEdges> pieces,
                              const std::optional<std::array<std::string, 2>>& sides) {
    NamedEdges named{sides ? split_sides(names, pieces, {.names = *sides}) : NodeNames(std::move(names)), {}};
    for (CodedEdges& piece : pieces) named.lists.push_back(std::move(piece.edges));
    return named;
}

inline NamedEdges resolve_names(std::span<CodedEdges> pieces, const std::optional<std::array<std::string, 2>>& sides,
                                Workspace& workspace) {
    return named_edges(number_names(pieces, workspace), pieces, sides);
}

}  // namespace meander::detail
