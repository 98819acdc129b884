#include "summary.hpp"

#include <nlohmann/json.hpp>

namespace cli {

void Summary::set(std::string key, Value value) { entries_.emplace_back(std::move(key), std::move(value)); }

std::string Summary::json() const {
    using Json = nlohmann::ordered_json;
    Json object = Json::object();
    for (const auto& [key, value] : entries_) {
        object[Json::json_pointer('/' + key)] = std::visit([](const auto& plain) { return Json(plain); }, value);
    }
    // Names are bytes, and JSON must be UTF-8.
    return object.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cli
