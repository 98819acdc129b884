/// Catch2 in either major version, and what most tests need beside it.
#pragma once

#ifdef MEANDER_CATCH3
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include <meander/core/error.hpp>
#include <meander/core/function_ref.hpp>

using namespace meander;
using detail::concat;

/// Checks that `action` throws an Expected whose message holds `part`.
template <std::derived_from<Error> Expected = InvalidInput>
void check_error(std::string_view part, FunctionRef<void()> action) {
    std::string message = "(nothing was thrown)";
    try {
        action();
    } catch (const Expected& error) {
        message = error.what();
    }
    INFO("expected '" << part << "' in: " << message);
    CHECK(message.find(part) != std::string::npos);
}

#define CHECK_ERROR(Type, part, ...) check_error<Type>(part, [&] { static_cast<void>(__VA_ARGS__); })
/// Checks that a task stops when its progress callback, which it gets as `cancel`, says so.
#define CHECK_CANCELS(...)  \
    check_error<Cancelled>( \
        "", [&, cancel = [](const auto& /*progress*/) { return false; }] { static_cast<void>(__VA_ARGS__); })
#define CHECK_NEAR(actual, expected, margin)                     \
    do {                                                         \
        const double got = (actual);                             \
        const double want = (expected);                          \
        INFO(#actual << " is " << got << ", expected " << want); \
        CHECK(std::abs(got - want) <= (margin));                 \
    } while (false)

class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directory(path_); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    [[nodiscard]] std::ptrdiff_t file_count() const {
        return std::distance(std::filesystem::directory_iterator(path_), {});
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / concat("meander-test-", std::random_device()());
};
