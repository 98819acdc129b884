/// Tables as people save them: any common delimiter, quotes, comments, blank rows, and perhaps a title and a header.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace meander {

/// Settles what a file leaves ambiguous. What is not set is detected, or the file is refused.
struct TableOptions {
    /// A space stands for any run of spaces and tabs.
    std::optional<char> delimiter{};
    /// Whether the first row is no data.
    std::optional<bool> header{};
    /// Whether lines that start with # or % are comments. Unless it is set they are, if none could be a row.
    std::optional<bool> comments{};
    /// In labels, what means "no label" beside the usual marks. Unless it is set, a file in which NA or -1 could also
    /// be a class is refused. An empty list makes every text a class.
    std::optional<std::vector<std::string>> missing{};
};

}  // namespace meander
