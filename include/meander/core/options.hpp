/// What the options of all tasks have in common.
///
/// Each ends with `seed`, `threads` and `progress`. What a task can choose for itself, such as a method or whether to
/// be exact, is an optional field. The result's `choices` are the options with those filled in, and can be passed in
/// again.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <meander/core/progress.hpp>

namespace meander {

template <class Options>
concept RunOptions = requires(Options options) {
    { options.seed } -> std::convertible_to<std::uint64_t>;
    { options.threads } -> std::convertible_to<int>;
    { options.progress } -> std::convertible_to<ProgressCallback>;
};

/// The options of a subtask, with the seed, the threads and the progress callback of its task.
template <RunOptions Inner, RunOptions Outer>
[[nodiscard]] Inner run_as(const Outer& outer, Inner inner = {}) {
    inner.seed = outer.seed;
    inner.threads = outer.threads;
    inner.progress = outer.progress;
    return inner;
}

/// An enumeration with a function names_of(value), which lists the names of all its values in order.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) { names_of(value).size(); };

template <NamedEnum E>
[[nodiscard]] constexpr std::string_view name_of(E value) {
    return names_of(value)[static_cast<std::size_t>(value)];
}

/// Choices as text, by name: the form in which models keep them.
using Choices = std::map<std::string, std::string>;

/// `Options::each_choice(options, visit)` calls visit(name, field) for each optional field that the task resolves.
template <class Options>
concept HasChoices = requires(Options options) { Options::each_choice(options, [](std::string_view, auto&) {}); };

namespace detail {

template <class T>
concept Setting = std::is_arithmetic_v<T> || NamedEnum<T>;

template <Setting T>
[[nodiscard]] std::optional<T> parse_setting(std::string_view text) {
    if constexpr (std::same_as<T, bool>) {
        return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
    } else if constexpr (NamedEnum<T>) {
        const auto names = names_of(T{});
        const auto position = std::find(names.begin(), names.end(), text) - names.begin();
        return position < std::ssize(names) ? std::optional(static_cast<T>(position)) : std::nullopt;
    } else {
        T value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
    }
}

template <Setting T>
[[nodiscard]] std::string setting_text(T value) {
    if constexpr (std::same_as<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (NamedEnum<T>) {
        return std::string(name_of(value));
    } else {
        return concat(value);
    }
}

/// What is left to choose becomes `automatic`, and the choice is returned.
template <Setting T>
T settle(std::optional<T>& choice, std::type_identity_t<T> automatic) {
    return *(choice = choice.value_or(automatic));
}

/// Options as a result keeps them: a callback may refer to what is gone by then.
template <RunOptions Options>
[[nodiscard]] Options kept(Options options) {
    options.progress = {};
    return options;
}

/// Throws UnusedOption if the option is `given`.
inline void refuse(bool given, std::string_view option, std::string_view when) {
    if (given) throw UnusedOption(concat('`', option, "` has no effect ", when));
}

}  // namespace detail

/// Those that are set.
template <HasChoices Options>
[[nodiscard]] Choices choices_of(const Options& options) {
    Choices choices;
    Options::each_choice(options, [&](std::string_view name, const auto& field) {
        if (field) choices[std::string(name)] = detail::setting_text(*field);
    });
    return choices;
}

template <HasChoices Options>
[[nodiscard]] Options with_choices(Options options, Choices choices) {
    std::string known;
    Options::each_choice(options, [&]<class T>(std::string_view name, std::optional<T>& field) {
        known += concat(known.empty() ? "" : ", ", name);
        const auto entry = choices.extract(std::string(name));
        if (entry) field = detail::parse_setting<T>(entry.mapped());
        if (entry && !field) throw UnusedOption(concat("the choice ", name, " cannot be '", entry.mapped(), "'"));
    });
    if (!choices.empty()) throw UnusedOption(concat("there is no choice '", choices.begin()->first, "', only ", known));
    return options;
}

}  // namespace meander
