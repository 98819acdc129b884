/// What the options of all tasks have in common.
///
/// Each struct declares its options once, in `declared()`: with a name, a line of help, a range, and the situations in
/// which the option has no effect. The checks, the command's flags and Python's keywords all come from there. The
/// struct ends with `seed`, `threads` and `progress`.
///
/// What a task can choose for itself, such as a method or whether to be exact, is an optional field. The result's
/// `choices` are the options with those filled in, and can be passed in again.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/detail/setting.hpp>
#include <meander/core/detail/thread_pool.hpp>

namespace meander {

/// The numbers that an option takes.
struct Range {
    double least = std::numeric_limits<double>::lowest();
    double most = std::numeric_limits<double>::max();
    bool excludes_least = false;
    bool excludes_most = false;

    [[nodiscard]] static constexpr Range positive(double up_to = std::numeric_limits<double>::max()) {
        return {0, up_to, true};
    }
    [[nodiscard]] static constexpr Range below_one() { return {0, 1, false, true}; }
    [[nodiscard]] static constexpr Range within_zero_and_one() { return {0, 1, true, true}; }

    [[nodiscard]] bool contains(double value) const;

    /// Such as "from 1 to 16". Empty if it has no bounds.
    [[nodiscard]] std::string describe() const;
};

/// Ends the sentence "`hops` has no effect", such as "on a GCN".
using Situation = std::string_view;

struct Option {
    std::string_view name;
    std::string_view help;
    Range range{};
    /// Whether the task chooses it unless it is given, and reports it.
    bool chosen = false;
    /// Where giving it is refused.
    std::array<Situation, 3> unused{};
    /// A value that asks for nothing, and so is never refused.
    std::string_view neutral{};
};

enum class OptionType : std::uint8_t { flag, integer, number, name, text };

/// An option, bound to the field that holds its value. It borrows the field.
class OptionField {
public:
    template <detail::SettingField Field>
    OptionField(const Field& field, const Option& declaration)
        : option(declaration),
          field_(&field),
          access_(&detail::setting_access<Field>),
          type_(type_of<detail::SettingOf<Field>>()) {}

    [[nodiscard]] OptionType type() const { return type_; }
    /// The values of an option whose type is `name`.
    [[nodiscard]] std::vector<std::string_view> names() const { return access_->names(); }
    /// As set() takes it. Nothing if the field is left open.
    [[nodiscard]] std::optional<std::string> value() const { return access_->print(field_); }

    /// Throws UnusedOption if the text is no value in range. The struct that holds the field must not be const.
    void set(std::string_view text) const;

    void require_in_range() const;

    Option option;

private:
    template <detail::Setting T>
    static constexpr OptionType type_of() {
        if (std::same_as<T, bool>) return OptionType::flag;
        if (std::same_as<T, char> || std::same_as<T, std::string>) return OptionType::text;
        if (NamedEnum<T>) return OptionType::name;
        return std::integral<T> ? OptionType::integer : OptionType::number;
    }

    const void* field_;
    const detail::SettingAccess* access_;
    OptionType type_;
};

using OptionFields = std::vector<OptionField>;

[[nodiscard]] OptionFields operator+(OptionFields first, const OptionFields& second);

template <class Options>
concept DeclaredOptions = std::default_initializable<Options> && requires(const Options& options) {
    { options.declared() } -> std::same_as<OptionFields>;
};

template <class Options>
concept RunOptions = requires(Options options) {
    { options.seed } -> std::convertible_to<std::uint64_t>;
    { options.threads } -> std::convertible_to<int>;
    { options.progress } -> std::convertible_to<ProgressCallback>;
};

inline constexpr Option seed_option{.name = "seed", .help = "The same seed gives the same result"};

inline constexpr Option threads_option{.name = "threads", .help = "0 for all cores", .range = {0, detail::max_threads}};

/// Choices as text, by name: the form in which models keep them.
using Choices = std::map<std::string, std::string>;

/// Those that are set.
[[nodiscard]] Choices choices_of(const OptionFields& fields);

template <DeclaredOptions Options>
[[nodiscard]] Choices choices_of(const Options& options) {
    return choices_of(options.declared());
}

/// Throws UnusedOption if there is none of this name.
[[nodiscard]] const OptionField& find_option(const OptionFields& fields, std::string_view name);

/// Sets any of the options by name.
template <DeclaredOptions Options>
[[nodiscard]] Options with_choices(Options options, const Choices& choices) {
    const OptionFields fields = options.declared();
    for (const auto& [name, value] : choices) find_option(fields, name).set(value);
    return options;
}

namespace detail {

/// The situations that the options of several tasks name.
inline constexpr Situation with_model = "with a `model`";

inline constexpr Situation without_features = "without `features`";

/// Throws UnusedOption if the option is `given`.
inline void refuse(bool given, std::string_view option, Situation situation) {
    if (given) throw UnusedOption(concat('`', option, "` has no effect ", situation));
}

/// The first option that differs from its default, and has no effect in the situation. Empty if there is none.
[[nodiscard]] std::string_view first_unused(const OptionFields& fields, const OptionFields& defaults,
                                            Situation situation);

template <DeclaredOptions Options>
[[nodiscard]] std::string_view first_unused(const Options& options, Situation situation) {
    return first_unused(options.declared(), Options().declared(), situation);
}

struct Circumstance {
    bool holds;
    Situation situation;
};

/// Refuses a value out of range, and an option that has no effect in one of the situations that hold.
template <DeclaredOptions Options>
void check_options(const Options& options, std::initializer_list<Circumstance> circumstances = {}) {
    for (const OptionField& field : options.declared()) field.require_in_range();
    for (const auto [holds, situation] : circumstances) {
        const std::string_view name = holds ? first_unused(options, situation) : "";
        refuse(!name.empty(), name, situation);
    }
}

/// The options of a subtask, with the seed, the threads and the progress callback of its task.
template <RunOptions Inner, RunOptions Outer>
[[nodiscard]] Inner run_as(const Outer& outer, Inner inner = {}) {
    inner.seed = outer.seed;
    inner.threads = outer.threads;
    inner.progress = outer.progress;
    return inner;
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

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/core/detail/options.ipp>
#endif
