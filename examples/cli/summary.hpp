#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace cli {

using Value = std::variant<bool, std::ptrdiff_t, double, std::string, std::vector<double>>;
/// A key such as "graph/nodes" or "methods/0/name" nests.
using Facts = std::vector<std::pair<std::string, Value>>;

[[nodiscard]] std::string to_json(const Facts& facts);

}  // namespace cli
