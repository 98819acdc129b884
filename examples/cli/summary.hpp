#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace cli {

/// The facts of a run, for --json. A key such as "graph/nodes" or "methods/0/name" nests.
class Summary {
public:
    using Value = std::variant<bool, std::ptrdiff_t, double, std::string, std::vector<double>>;

    void set(std::string key, Value value);

    [[nodiscard]] std::string json() const;

private:
    std::vector<std::pair<std::string, Value>> entries_;
};

}  // namespace cli
