/// GML (Himsolt, 1997): keys, each followed by a number, a string, or a list of more in brackets.
#pragma once

#include <charconv>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <meander/io/detail/declared_graph.hpp>
#include <meander/io/detail/xml.hpp>

namespace meander::detail {

class GmlTokens {
public:
    explicit GmlTokens(std::string_view text) : text_(text) {}

    /// A bracket, a word, or a string with its quotes. Empty at the end.
    std::string_view next() {
        constexpr std::string_view blanks = " \t\r\n";
        skip_to(text_.find_first_not_of(blanks));
        while (text_.starts_with('#')) {
            skip_to(text_.find_first_of("\r\n"));
            skip_to(text_.find_first_not_of(blanks));
        }
        const std::size_t length = text_.starts_with('"') ? std::min(text_.find('"', 1), text_.size() - 1) + 1
                                                          : std::max<std::size_t>(text_.find_first_of(" \t\r\n[]"), 1);
        const std::string_view token = text_.substr(0, length);
        skip_to(length);
        return token;
    }

    /// Moves past "graph [", if only keys with plain values come before it.
    bool find_graph() {
        for (int keys = 0; keys < 8; ++keys) {
            const std::string key = lowercase(next());
            const std::string_view value = next();
            if (key == "graph") return value == "[";
            if (!among(key, " creator version comment ")) break;
        }
        return false;
    }

private:
    void skip_to(std::size_t position) { text_.remove_prefix(std::min(position, text_.size())); }

    std::string_view text_;
};

class GmlParser {
public:
    GmlParser(const Source& source, const ReadOptions& options)
        : source_(source), options_(options), tokens_(text_of(source)), graph_(source, options, GraphFormat::gml) {}

    [[nodiscard]] GraphFile parse() && {
        if (!tokens_.find_graph()) source_.fail("does not start with 'graph ['");
        // Edges and the direction may come before the nodes.
        struct Edge {
            std::string source;
            std::string target;
            std::optional<double> weight;
            std::optional<bool> directed;
        };
        std::vector<Edge> edges;
        bool directed = false;
        for (std::string key; (key = lowercase(required())) != "]";) {
            const std::string_view value = required();
            if (key == "directed") directed = value == "1";
            if (value != "[") continue;
            Record record = read_record();
            if (key == "node") {
                const Node node = graph_.add_node(record["id"]);
                if (record.contains("label") || record.contains("name"))
                    graph_.set_label(node, record[record.contains("label") ? "label" : "name"]);
            } else if (key == "edge") {
                edges.push_back(
                    {record["source"], record["target"], graph_.weight(weight_in(record)),
                     record.contains("directed") ? std::optional(record["directed"] == "1") : std::nullopt});
            }
        }
        for (std::string_view rest; !(rest = tokens_.next()).empty();) {
            if (rest == "graph") source_.fail("holds several graphs; save each in a file of its own");
        }
        for (const Edge& edge : edges)
            graph_.add_edge({graph_.node(edge.source), graph_.node(edge.target)}, edge.weight,
                            edge.directed.value_or(directed));
        return std::move(graph_).finish(true);
    }

private:
    using Record = std::map<std::string, std::string>;

    std::string_view required() {
        const std::string_view token = tokens_.next();
        if (token.empty()) source_.fail("ends inside a list; it may have been cut short");
        return token;
    }

    /// The plain values of a list whose bracket is open. Lists within it are passed over.
    Record read_record() {
        Record record;
        for (std::string key; (key = lowercase(required())) != "]";) {
            const std::string_view value = required();
            if (value == "]") source_.fail("the key ", excerpt(key), " has no value");
            for (Index depth = value == "[" ? 1 : 0; depth > 0;) {
                const std::string_view inner = required();
                depth += inner == "[" ? 1 : inner == "]" ? -1 : 0;
            }
            if (value == "[") continue;
            record[key] =
                value.starts_with('"') ? without_entities(value.substr(1, value.size() - 2)) : std::string(value);
        }
        return record;
    }

    /// Newman's collection calls the weight "value".
    [[nodiscard]] std::optional<std::string_view> weight_in(const Record& record) const {
        auto found = record.find(options_.weight_column.empty() ? "weight" : lowercase(options_.weight_column));
        if (found == record.end() && options_.weight_column.empty()) found = record.find("value");
        return found == record.end() ? std::nullopt : std::optional<std::string_view>(found->second);
    }

    const Source& source_;
    const ReadOptions& options_;
    GmlTokens tokens_;
    DeclaredGraph graph_;
};

[[nodiscard]] inline GraphFile parse_gml(const Source& source, const ReadOptions& options) {
    return GmlParser(source, options).parse();
}

}  // namespace meander::detail
