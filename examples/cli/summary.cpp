#include "summary.hpp"

#include <nlohmann/json.hpp>

namespace cli {

std::string to_json(const Facts& facts) {
    using Json = nlohmann::ordered_json;
    Json object = Json::object();
    for (const auto& [key, value] : facts) {
        object[Json::json_pointer('/' + key)] = std::visit([](const auto& plain) { return Json(plain); }, value);
    }
    // Names are bytes, and JSON must be UTF-8.
    return object.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cli
