/// The library names its options as in C++. These are the same as flags.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <meander/core/error.hpp>
#include <meander/core/function_ref.hpp>

#include "text.hpp"

namespace cli {

/// "weight_column = 3" is "--weight-column 3", and "header = false" is "--no-header".
[[nodiscard]] inline std::string flag_for(std::string_view setting) {
    if (setting.starts_with("direction = ")) return concat("--", setting.substr(setting.find('=') + 2));
    if (setting == "keep_connected = false") return "--allow-disconnect";
    if (setting == "dimensions") return "--dim";
    if (setting == "diffusion") return "--method";
    if (setting == "linearized") return "--stability";
    if (setting.starts_with('-')) return std::string(setting);
    const std::size_t equals = setting.find(" = ");
    std::string name(setting.substr(0, equals));
    std::ranges::replace(name, '_', '-');
    const std::string_view value = equals == std::string_view::npos ? "true" : setting.substr(equals + 3);
    return value == "true" ? "--" + name : value == "false" ? "--no-" + name : concat("--", name, ' ', value);
}

/// The message with flags for the options in backquotes. Those that this command lacks, and a user's own backquotes,
/// stay as they are.
[[nodiscard]] inline std::string with_flags(std::string_view message,
                                            meander::FunctionRef<bool(const std::string&)> exists) {
    std::string text;
    for (std::size_t open = 0; (open = message.find('`')) != std::string_view::npos;) {
        const std::size_t close = message.find('`', open + 1);
        if (close == std::string_view::npos) break;
        const std::string flag = flag_for(message.substr(open + 1, close - open - 1));
        const bool known = exists(flag.substr(0, flag.find(' ')));
        text += known ? concat(message.substr(0, open), flag) : std::string(message.substr(0, open + 1));
        message.remove_prefix((known ? close : open) + 1);
    }
    return text.append(message);
}

}  // namespace cli
