#include "session.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <iostream>

#include <unistd.h>

#include <meander/io/gzip.hpp>
#include <meander/io/results.hpp>

namespace cli {
namespace {

using namespace meander;

constexpr std::array fatal_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};

/// The half-written files that a fatal signal must not leave behind.
std::array<std::atomic<const char*>, 8> unfinished;

extern "C" void remove_unfinished(int signal) {
    for (const auto& slot : unfinished) {
        if (const char* path = slot) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void forget_unfinished() {
    for (auto& slot : unfinished) slot = nullptr;
}

void on_fatal_signals(void (*handler)(int)) {
    for (const int signal : fatal_signals) {
        if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup, it stays ignored.
    }
}

std::string text_of(const Value& value) {
    return std::holds_alternative<double>(value) ? brief(std::get<double>(value)) : concat(std::get<Index>(value));
}

}  // namespace

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code unresolved;
    const auto resolved = [&](const auto& path) { return weakly_canonical(absolute(path), unresolved); };
    return resolved(a) == resolved(b) && !unresolved;
}

Session::~Session() { forget_unfinished(); }

Arguments Session::arguments() {
    return {{"--seed", OptionField(seed, seed_option)},
            {"--threads", OptionField(threads, threads_option)},
            {"--choose", chosen, "NAME=VALUE: set an option by the name that --json gives it; may be repeated"},
            {"-q,--quiet", quiet_, "Print errors and results only"},
            {"--json", json_, "Print a summary object on standard output"}};
}

void Session::show(const OptionFields& choices, bool headline) {
    for (const OptionField& field : choices) {
        const std::optional<std::string> text = field.value();
        if (!field.option.chosen || !text) continue;
        Value value = *text;
        if (field.type() == OptionType::flag) value = *text == "true";
        if (field.type() == OptionType::integer) value = static_cast<Index>(std::stoll(*text));
        if (field.type() == OptionType::number) value = std::strtod(text->c_str(), nullptr);
        const Facts facts{{std::string(field.option.name), value}};
        if (headline) report("", facts);
        report("", facts, "choices/");
    }
}

void Session::need(std::string_view option) const {
    if (!given.contains(option)) throw UsageError(concat(option, " is required"));
}

std::string_view Session::first_given(std::initializer_list<std::string_view> options) const {
    const auto* const found =
        std::ranges::find_if(options, [&](std::string_view name) { return given.contains(name); });
    return found == options.end() ? "" : *found;
}

void Session::refuse(std::initializer_list<std::string_view> options, std::string_view when) const {
    if (const std::string_view option = first_given(options); !option.empty())
        throw UsageError(concat(option, " has no effect ", when));
}

void Session::refuse_all(const Arguments& arguments, std::string_view when) const {
    for (const Argument& argument : arguments) refuse({argument.name}, when);
}

OutputFile& Session::output(const std::string& path) {
    if ((path == "-" || path == "/dev/stdout") && json_)
        throw UsageError("--json needs standard output, so give a file with -o");
    for (const OutputFile& other : outputs_) {
        if (same_file(other.path(), path)) throw UsageError(concat("two outputs would both go to ", path));
    }
    on_fatal_signals(remove_unfinished);
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then shows as a failed write.
    OutputFile& file = outputs_.emplace_back(path);
    unfinished.at(outputs_.size() - 1) = file.temporary_path().c_str();
    return file;
}

OutputFile& Session::output(const std::string& path, bool suits, std::string_view endings) {
    if (!suits) throw UsageError(concat("cannot write the format of '", path, "' here; end it with ", endings));
    return output(path);
}

OutputFile& Session::table_output(const std::string& path) { return output(path, holds_table(path), ".tsv or .csv"); }

OutputFile& Session::nodes_output(const std::string& path) {
    return output(path, holds_table(path) || holds_graph(path), ".tsv or .csv, or .graphml or .gexf");
}

OutputFile* Session::model_output(const std::string& path) {
    const std::string ending = extension_of(path);
    const bool suits =
        ending.empty() || ending == ".safetensors" || ending == ".st" || ending == ".model" || ending == ".bin";
    return path.empty() ? nullptr : &output(path, suits, ".safetensors");
}

OutputFile* Session::plot_output(const std::string& path) {
    if (!path.empty() && path != "-" && extension_of(path) != ".svg")
        throw UsageError(concat("--plot writes SVG, so end '", path, "' with .svg"));
    return path.empty() ? nullptr : &output(path);
}

Source Session::input(const std::string& path) const {
    for (const OutputFile& file : outputs_) {
        if (!file.temporary_path().empty() && same_file(file.path(), path)) {
            throw UsageError(concat("the output would overwrite the input ", path));
        }
    }
    Source source = decompressed(read_source(path));
    source.open = [this](const std::filesystem::path& beside) { return input(beside.string()); };
    return source;
}

ProgressCallback Session::progress() {
    if (quiet_ || isatty(STDERR_FILENO) == 0) return {};
    return [this](const Progress& progress) {
        if (Clock::now() - last_drawn_ < std::chrono::milliseconds(100)) return true;
        last_drawn_ = Clock::now();
        constexpr int width = 30;
        std::string bar(static_cast<std::size_t>(progress.fraction * width), '#');
        bar.resize(width, '.');
        std::cerr << concat("\r[", bar, "] ", static_cast<int>(100 * progress.fraction), "% ", progress.stage,
                            "\x1b[K");
        bar_shown_ = true;
        return true;
    };
}

void Session::clear_progress() {
    if (std::exchange(bar_shown_, false)) std::cerr << "\r\x1b[K";
}

void Session::say(std::string_view line) {
    clear_progress();
    if (!quiet_) std::cerr << line << '\n';
}

void Session::report(std::string_view line, const Facts& facts, std::string_view prefix) {
    if (!line.empty()) say(line);
    for (const auto& [key, value] : facts) summary_.emplace_back(concat(prefix, key), value);
}

void Session::measure(std::string_view what, const std::string& key, double value) {
    if (!std::isnan(value)) report(concat(what, " is ", brief(value)), {{key, value}});
}

void Session::print(const Facts& facts, bool exactly) {
    clear_progress();
    report("", facts);
    for (auto [name, value] : json_ ? Facts() : facts) {
        if (exactly) std::ranges::replace(name, '_', ' ');
        name.resize(exactly ? 19 : name.size(), ' ');
        std::cout << name << ' '
                  << (exactly && std::holds_alternative<double>(value) ? exact(std::get<double>(value))
                                                                       : text_of(value))
                  << '\n';
    }
}

void Session::print_row(std::string name, const std::vector<std::string>& cells) {
    clear_progress();
    name.resize(22, ' ');
    for (const std::string& cell : cells) name += std::string(16 - std::min<std::size_t>(cell.size(), 15), ' ') + cell;
    if (!json_) std::cout << name << '\n';
}

void Session::print_row(const std::string& key, const std::string& name, const Facts& facts) {
    std::vector<std::string> cells;
    for (const auto& fact : facts) cells.push_back(text_of(fact.second));
    print_row(name, cells);
    report("", {{"name", name}}, key + '/');
    report("", facts, key + '/');
}

void Session::finish() {
    clear_progress();

    for (OutputFile& file : outputs_) file.flush();
    // A late Ctrl-C neither parts files that belong together, nor cuts short one that is overwritten in place.
    if (std::ranges::any_of(outputs_, [](const OutputFile& file) { return !file.temporary_path().empty(); }))
        on_fatal_signals(SIG_IGN);
    forget_unfinished();
    for (OutputFile& file : outputs_) file.commit();
    report("", {{"seconds", std::chrono::duration<double>(Clock::now() - started_).count()}});
    if (json_) std::cout << to_json(summary_) << '\n';
    if (!std::cout.flush()) throw FileError("cannot write to standard output");
}

std::string listed(const Facts& facts) {
    std::string text;
    for (const auto& [key, value] : facts) text += concat(text.empty() ? "" : ", ", key, ' ', text_of(value));
    return text;
}

}  // namespace cli
