/// A corpus with one document on each line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <meander/io/detail/row_reader.hpp>

namespace meander {

/// A blank line is an empty document, so that line numbers stay those of the documents.
[[nodiscard]] inline std::vector<std::string> parse_documents(const Source& source) {
    std::vector<std::string> documents;
    for (std::string_view text = detail::text_of(source); !text.empty();) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        documents.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    }
    if (documents.empty()) source.fail("has no documents");
    return documents;
}

[[nodiscard]] inline std::vector<std::string> read_documents(const std::filesystem::path& path) {
    return parse_documents(read_source(path));
}

}  // namespace meander
