#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include <meander/graph/text.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char c : text) {
        const bool upper = c >= 'A' && c <= 'Z';
        if (upper || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '\'' ||
            static_cast<unsigned char>(c) >= 0x80) {
            words.back() += upper ? static_cast<char>(c - 'A' + 'a') : c;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// In how many sliding windows each word and each pair of words occurs. A pair is counted when one of the two leaves
/// the window, for all the windows that they have shared.
class WindowCounts {
public:
    WindowCounts(Index words, Index window) : window_(window), alone_(words), copies_(words), since_(words) {}

    void add(std::span<const Node> text) {
        const Index length = std::ssize(text);
        const Index width = std::min(window_, length);
        for (Index position = 0; position < length + width; ++position) {
            const Index now = std::clamp<Index>(position - width + 1, 0, length - width + 1);
            if (position >= width) leave(text[position - width], now);
            if (position < length && copies_[text[position]]++ == 0) {
                since_[text[position]] = now;
                present_.push_back(text[position]);
            }
        }
        if (length > 0) windows_ += static_cast<double>(length - width + 1);
    }

    void add_positive_pmi(Node first_word, EdgeList& edges) const {
        const Index words = std::ssize(alone_);
        for (const auto& [key, count] : together_) {
            const double pmi = std::log(count * windows_ / (alone_[key / words] * alone_[key % words]));
            if (pmi > 1e-12)
                edges.add({static_cast<Node>(first_word + key / words), static_cast<Node>(first_word + key % words)},
                          pmi);
        }
    }

private:
    void leave(Node word, Index now) {
        if (--copies_[word] > 0) return;
        std::erase(present_, word);
        alone_[word] += static_cast<double>(now - since_[word]);
        for (const Node other : present_) {
            together_[std::min(word, other) * std::ssize(alone_) + std::max(word, other)] +=
                static_cast<double>(now - std::max(since_[word], since_[other]));
        }
    }

    Index window_;
    double windows_ = 0;
    std::vector<double> alone_;
    std::unordered_map<Index, double> together_;
    std::vector<int> copies_;
    std::vector<Index> since_;
    std::vector<Node> present_;
};

}  // namespace detail

MEANDER_API AttributedGraph text_graph(std::span<const std::string> documents, const TextOptions& options) {
    detail::check_options(options);
    std::map<std::string, Index> vocabulary;
    for (const std::string& document : documents) {
        for (std::string& word : detail::words_of(document)) ++vocabulary[std::move(word)];
    }
    std::erase_if(vocabulary, [&](const auto& entry) { return entry.second < options.least_count; });
    detail::require(!vocabulary.empty(), "the documents have no words");
    const Index words = std::ssize(vocabulary);
    const auto first_word = static_cast<Node>(documents.size());
    std::vector<std::string> names;
    for (Node d = 0; d < first_word; ++d) names.push_back(detail::concat(d));
    for (auto& [word, number] : vocabulary) {
        number = std::ssize(names) - first_word;
        names.push_back("word:" + word);
    }

    detail::WindowCounts windows(words, options.window);
    std::vector<Eigen::Triplet<double>> entries;
    std::vector<double> containing(words);
    for (Node d = 0; d < first_word; ++d) {
        std::vector<Node> text;
        for (const std::string& word : detail::words_of(documents[d])) {
            if (const auto found = vocabulary.find(word); found != vocabulary.end())
                text.push_back(static_cast<Node>(found->second));
        }
        windows.add(text);
        std::ranges::sort(text);
        for (auto first = text.begin(), last = first; first != text.end(); first = last) {
            last = std::upper_bound(first, text.end(), *first);
            entries.emplace_back(d, *first, static_cast<double>(last - first));
            ++containing[*first];
        }
    }
    EdgeList edges;
    for (auto& entry : entries) {
        entry = {entry.row(), entry.col(), entry.value() * std::log(first_word / containing[entry.col()])};
        edges.add({entry.row(), first_word + entry.col()}, entry.value());
    }
    windows.add_positive_pmi(first_word, edges);
    // Rows of length 1, so that no column looks as if it were in other units than the rest.
    std::vector<double> squares(first_word, 1e-300);
    for (const auto& entry : entries) squares[entry.row()] += entry.value() * entry.value();
    for (auto& entry : entries) entry = {entry.row(), entry.col(), entry.value() / std::sqrt(squares[entry.row()])};
    for (Node word = 0; word < words; ++word) entries.emplace_back(first_word + word, word, 1);
    SparseMatrix features(std::ssize(names), words);
    features.setFromTriplets(entries.begin(), entries.end());
    return {.graph = Graph(std::move(names), edges, Direction::undirected, options.threads), .features = features};
}

}  // namespace meander
