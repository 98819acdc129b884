#include "arguments.hpp"

#include <algorithm>
#include <utility>

#include "spelling.hpp"

namespace cli {

using namespace meander;

Argument::Argument(std::string spelling, std::vector<std::string>& values, std::string text)
    : name(std::move(spelling)),
      help(std::move(text)),
      kind(Kind::list),
      store([&values](const std::string& value) { values.push_back(value); }) {}

Argument::Argument(std::string spelling, const OptionField& field)
    : name(std::move(spelling)), help(field.option.help) {
    if (field.type() == OptionType::flag) {
        kind = Kind::flag;
        store = [field](const std::string&) { field.set("true"); };
        return;
    }
    store = [field](const std::string& text) { field.set(text); };
    usual = field.value().value_or("");
    if (field.type() == OptionType::text) return;
    type = field.type() == OptionType::name ? "" : "NUMBER";
    for (const std::string_view each : field.names()) type += concat(type.empty() ? "" : "|", each);
    if (const std::string range = field.option.range.describe(); !range.empty()) type += concat(" (", range, ')');
}

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Arguments flags_of(const OptionFields& fields) {
    Arguments flags;
    for (const OptionField& field : fields) {
        const bool is_flag = field.type() == OptionType::flag;
        const bool on_by_default = is_flag && field.value() == "true";
        const std::size_t first = flags.size();
        if (!on_by_default) flags.emplace_back(flag_for(field.option.name), field);
        if (is_flag && field.value() != "false") {
            Argument& opposite =
                flags.emplace_back(flag_for(concat(field.option.name, " = false")),
                                   on_by_default ? concat("Turn this off: ", field.option.help) : "The opposite");
            opposite.store = [field](const std::string&) { field.set("false"); };
        }
        flags[first].fields = {field};
    }
    return flags;
}

OptionField take(OptionFields& fields, std::string_view name) {
    const OptionField field = find_option(fields, name);
    std::erase_if(fields, [&](const OptionField& each) { return each.option.name == name; });
    return field;
}

Argument in_words(std::string flag, const OptionField& field, std::array<std::string_view, 2> words) {
    Argument argument(std::move(flag), std::string(field.option.help));
    argument.kind = Argument::Kind::value;
    argument.type = concat(words[0], '|', words[1]);
    argument.fields = {field};
    argument.store = [=, name = argument.name](const std::string& text) {
        if (text != words[0] && text != words[1]) throw UsageError(concat(name, " needs ", words[0], " or ", words[1]));
        field.set(text == words[1] ? "true" : "false");
    };
    return argument;
}

}  // namespace cli
