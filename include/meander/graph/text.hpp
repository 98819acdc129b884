/// A corpus as a graph of documents and words (Yao, Mao and Luo, AAAI 2019).
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/features.hpp>

namespace meander {

struct TextOptions {
    int window = 20;
    int least_count = 1;
    int threads = 0;

    [[nodiscard]] OptionFields declared() const {
        return {
            {window,
             {.name = "window",
              .help =
                  "In a corpus, words are joined if they share more windows of this many words than chance would give",
              .range = {2}}},
            {least_count, {.name = "least_count", .help = "In a corpus, rarer words are left out", .range = {1}}}};
    }
};

/// Document i is the node named "i", and the words follow, named "word:" and the word. Documents are joined to their
/// words by TF-IDF, and words to each other by positive PMI. A document without words is an isolated node. The features
/// have a column for each word: a document's are its TF-IDF weights, and a word's is itself.
[[nodiscard]] AttributedGraph text_graph(std::span<const std::string> documents, const TextOptions& options = {});

namespace detail {

/// Words are runs of letters, digits, apostrophes and whatever is beyond ASCII. ASCII letters are made lower case.
[[nodiscard]] std::vector<std::string> words_of(std::string_view text);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/text.ipp>
#endif
