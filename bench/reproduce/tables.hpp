/// What the tables share.
#pragma once

#include <cmath>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace reproduce {

struct Data {
    std::filesystem::path folder;
    /// Those named on the command line.
    std::set<std::string> sets;

    [[nodiscard]] bool wants(const std::string& set) const { return sets.empty() || sets.contains(set); }
};

/// One line, with the time since the last. `published` is NaN where there is no such figure.
void show(std::string_view what, double published, double ours);

void default_embedding(const Data& data);
void embedding(const Data& data);
void signed_graphs(const Data& data);
void links(const Data& data);
void gelato(const Data& data);
void explanations(const Data& data);
void graph_classes(const Data& data);
void ablations(const Data& data);
void community_tables(const Data& data);
void classification(const Data& data);
void texts(const Data& data);
void anomaly_tables(const Data& data);

}  // namespace reproduce
