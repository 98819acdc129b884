/// Prints published figures beside ours. docs/results.md describes the folder.
///
///     meander-reproduce DATA_FOLDER TABLE... [DATA_SET]...
#include <chrono>
#include <iomanip>
#include <iostream>
#include <map>
#include <span>
#include <vector>

#include <meander/core/error.hpp>

#include "tables.hpp"

namespace reproduce {

void show(std::string_view what, double published, double ours) {
    static auto last = std::chrono::steady_clock::now();
    const auto now = std::chrono::steady_clock::now();
    std::cout << std::left << std::setw(66) << what << std::right << std::setprecision(4) << std::setw(10);
    std::isnan(published) ? std::cout << "-" : std::cout << published;
    std::cout << std::setw(10);
    std::isnan(ours) ? std::cout << "-" : std::cout << ours;
    std::cout << std::setw(9) << std::lround(std::chrono::duration<double>(now - last).count()) << '\n' << std::flush;
    last = now;
}

}  // namespace reproduce

int main(int argc, char** argv) try {
    using namespace reproduce;
    const std::map<std::string, void (*)(const Data&)> tables{{"default-embedding", default_embedding},
                                                              {"embedding", embedding},
                                                              {"signed", signed_graphs},
                                                              {"links", links},
                                                              {"gelato", gelato},
                                                              {"explain", explanations},
                                                              {"ablations", ablations},
                                                              {"graphs", graph_classes},
                                                              {"communities", community_tables},
                                                              {"classify", classification},
                                                              {"text", texts},
                                                              {"anomalies", anomaly_tables}};
    std::string usage = "usage: meander-reproduce DATA_FOLDER TABLE... [DATA_SET]...; the tables are";
    for (const auto& table : tables) usage += ' ' + table.first;
    meander::detail::require(argc > 1, usage);
    Data data{.folder = argv[1], .sets = {}};
    std::vector<std::string> chosen;
    for (const std::string word : std::span(argv + 2, argc - 2)) {
        meander::detail::require(
            tables.contains(word) || exists(data.folder / word) || exists(data.folder / "tu" / word),
            "there is no table or data set '", word, "'");
        tables.contains(word) ? chosen.push_back(word) : static_cast<void>(data.sets.insert(word));
    }
    meander::detail::require(!chosen.empty(), usage);
    std::cout << std::setw(76) << "published" << std::setw(10) << "ours" << std::setw(9) << "seconds" << '\n';
    for (const std::string& name : chosen) {
        show(name, NAN, NAN);
        tables.at(name)(data);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
