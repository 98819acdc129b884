/// What all commands do alike: common options, reading input, safe output, progress and the summary.
#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <meander/core/progress.hpp>
#include <meander/io/output_file.hpp>

#include "arguments.hpp"
#include "summary.hpp"

namespace cli {

class Session {
public:
    std::uint64_t seed = 0;
    int threads = 0;
    Summary summary;
    /// The long names of the options on the command line.
    std::set<std::string, std::less<>> given;

    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    void declare(Arguments& arguments);

    /// The first of these options that was given; empty if none.
    [[nodiscard]] std::string_view first_given(std::initializer_list<std::string_view> options) const;

    /// Throws UsageError if one of these options was given, since it would have no effect `when`.
    void refuse(std::initializer_list<std::string_view> options, std::string_view when) const;

    /// Whether `--name` or `--no-name` was given, and which.
    [[nodiscard]] std::optional<bool> either(std::string_view name) const;

    /// Opens a file that finish() will commit. Open outputs first, so that a bad path costs no time.
    meander::OutputFile& output(const std::string& path);

    /// The same if the path `suits`; otherwise a usage error that lists the right endings.
    meander::OutputFile& output(const std::string& path, bool suits, std::string_view endings);
    /// The same for a table, which must not pass for another format.
    meander::OutputFile& table_output(const std::string& path);
    /// The same for results by node, which may also be a graph file.
    meander::OutputFile& nodes_output(const std::string& path);
    /// The same for a model or a picture; null if the path is empty.
    meander::OutputFile* model_output(const std::string& path);
    meander::OutputFile* plot_output(const std::string& path);

    /// The contents of a file or of "-", decompressed if need be. Refuses one that an output would overwrite.
    [[nodiscard]] meander::Source input(const std::string& path) const;

    /// Draws a bar on standard error, if that is a terminal.
    [[nodiscard]] meander::ProgressCallback progress();

    /// A line on standard error, unless --quiet.
    void say(std::string_view line);

    /// A line of the result on standard output, unless --json takes its place.
    void print(std::string_view line);

    /// Commits the outputs and prints the summary.
    void finish();

    void clear_progress();

private:
    using Clock = std::chrono::steady_clock;

    bool quiet_ = false;
    bool json_ = false;
    bool bar_shown_ = false;
    Clock::time_point started_ = Clock::now();
    Clock::time_point last_drawn_ = Clock::now();
    std::list<meander::OutputFile> outputs_;
};

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    [[nodiscard]] virtual Arguments arguments() = 0;
    virtual void run(Session& session) = 0;
};

std::unique_ptr<Command> embed_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> train_command();
std::unique_ptr<Command> neighbors_command();
std::unique_ptr<Command> polarization_command();
std::unique_ptr<Command> communities_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> classify_command();
std::unique_ptr<Command> anomalies_command();
std::unique_ptr<Command> split_command();
std::unique_ptr<Command> evaluate_links_command();
std::unique_ptr<Command> evaluate_nodes_command();
std::unique_ptr<Command> evaluate_clusters_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> generate_command();

[[nodiscard]] bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// "1 node", "2 nodes", "2 classes".
[[nodiscard]] std::string counted(meander::Index count, std::string_view noun);

/// A number to four significant digits, for people.
[[nodiscard]] std::string brief(double number);

}  // namespace cli
