#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <meander/core/types.hpp>

namespace meander {

/// The base of everything that meander throws. A message names an option in backquotes, as `header` or
/// `header = false`, so that a front end can respell it.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A matrix, graph or option that the task cannot take.
class InvalidInput : public Error {
public:
    using Error::Error;
};

/// An option that would have no effect, or that contradicts another.
class UnusedOption : public InvalidInput {
public:
    using InvalidInput::InvalidInput;
};

/// A file that cannot be opened, understood or written.
class FileError : public Error {
public:
    using Error::Error;
};

/// An iteration that did not reach its tolerance.
class NotConverged : public Error {
public:
    using Error::Error;
};

/// A request beyond the memory or the index range, refused before the work.
class TooLarge : public Error {
public:
    using Error::Error;
};

/// The progress callback asked to stop.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

namespace detail {

template <class T>
concept Printable = std::is_arithmetic_v<T> || std::convertible_to<const T&, std::string_view>;

/// Appends text, or a number in the shortest form that reads back exactly, whatever the locale.
template <Printable T>
void append(std::string& text, const T& part) {
    if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, char>) {
        std::array<char, 32> digits{};
        const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr;
        text.append(digits.data(), end - digits.data());
    } else {
        text += part;
    }
}

/// A part of a message, borrowed. Erasing its type keeps a thousand messages from each compiling string code.
class Printed {
public:
    Printed(const char* text)
        : part_(text), append_([](std::string& to, const void* part) { to += static_cast<const char*>(part); }) {}

    template <Printable T>
        requires(!std::convertible_to<const T&, const char*>)
    Printed(const T& value)
        : part_(&value), append_([](std::string& to, const void* part) { append(to, *static_cast<const T*>(part)); }) {}

    [[nodiscard]] MEANDER_OUTLINED static std::string joined(std::initializer_list<Printed> parts) {
        std::string text;
        for (const Printed& part : parts) part.append_(text, part.part_);
        return text;
    }

    [[noreturn]] MEANDER_OUTLINED static void reject(std::initializer_list<Printed> parts) {
        throw InvalidInput(joined(parts));
    }

private:
    const void* part_;
    void (*append_)(std::string&, const void*);
};

template <Printable... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
    return Printed::joined({parts...});
}

/// Throws InvalidInput, with the parts as its message, unless the condition holds.
template <Printable... Parts>
void require(bool condition, const Parts&... parts) {
    if (!condition) Printed::reject({parts...});
}

}  // namespace detail

}  // namespace meander
