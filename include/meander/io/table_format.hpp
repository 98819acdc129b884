#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <meander/graph/names.hpp>
#include <meander/io/detail/row_reader.hpp>

namespace meander {

/// Formats the rows of a table so that names come back as they were, in this library and in a spreadsheet.
class TableFormat {
public:
    explicit TableFormat(char delimiter) : delimiter_(delimiter) {}

    /// Commas for .csv, and tabs for anything else.
    explicit TableFormat(const std::filesystem::path& path) : delimiter_(extension_of(path) == ".csv" ? ',' : '\t') {}

    /// Appends a field and a delimiter.
    template <detail::Printable Field>
    void add(std::string& text, const Field& field) const {
        if constexpr (std::is_arithmetic_v<Field>) {
            detail::append(text, field);
        } else {
            add_text(text, field);
        }
        text += delimiter_;
    }

    /// For text that would pass for a number. It has no quotation marks of its own.
    void add_quoted(std::string& text, std::string_view field) const {
        text += detail::concat('"', field, '"', delimiter_);
    }

    /// Ends a row of at least one field.
    static void end_row(std::string& text) { text.back() = '\n'; }

    template <detail::Printable... Fields>
    void add_row(std::string& text, const Fields&... fields) const {
        (add(text, fields), ...);
        end_row(text);
    }

    template <detail::Printable... Fields>
    [[nodiscard]] std::string row(const Fields&... fields) const {
        std::string text;
        add_row(text, fields...);
        return text;
    }

private:
    void add_text(std::string& text, std::string_view field) const {
        const bool formula = detail::looks_like_formula(field);
        const bool plain = !formula && !field.empty() && field.back() != ' ' && field.find_first_of(" #%{") != 0 &&
                           field.find_first_of("\"\t\r\n,;") == std::string_view::npos &&
                           field.find(delimiter_) == std::string_view::npos;
        if (plain) {
            text += field;
            return;
        }
        text += formula ? "\"'" : "\"";
        for (const char c : field) text.append(c == '"' ? 2 : 1, c);
        text += '"';
    }

    char delimiter_;
};

/// The last columns of a table of results: a node's side and its display name, where there are any. It borrows both.
class NodeDetails {
public:
    NodeDetails(const NodeNames& names, std::span<const std::string> display_names, bool sides = true)
        : names_(names), display_names_(display_names), sides_(sides && names.two_sided()) {
        detail::require(display_names.empty() || std::ssize(display_names) == names.size(), "there are ",
                        display_names.size(), " display names for ", names.size(), " nodes");
    }

    void add_header(const TableFormat& format, std::string& text, std::string_view prefix = "") const {
        if (sides_) format.add(text, detail::concat(prefix, "side"));
        if (!display_names_.empty()) format.add(text, detail::concat(prefix, "name"));
    }

    /// Blank for the node -1.
    void add(const TableFormat& format, std::string& text, Index node) const {
        if (sides_) format.add(text, node < 0 ? std::string_view() : names_.side_name(node));
        if (!display_names_.empty()) format.add(text, node < 0 ? std::string_view() : display_names_[node]);
    }

private:
    const NodeNames& names_;
    std::span<const std::string> display_names_;
    bool sides_;
};

}  // namespace meander
