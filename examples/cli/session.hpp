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
#include <meander/io/table_options.hpp>

#include "arguments.hpp"
#include "summary.hpp"

namespace cli {

class Session {
public:
    std::uint64_t seed = 0;
    int threads = 0;
    /// The long names of the options on the command line.
    std::set<std::string, std::less<>> given;
    /// How to read the tables that have a row for each node.
    meander::TableOptions node_tables;
    /// Each is NAME=VALUE.
    std::vector<std::string> chosen;

    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    [[nodiscard]] Arguments arguments();

    /// A task's options, with the seed, the threads and a progress bar.
    template <meander::RunOptions Options>
    [[nodiscard]] Options prepare(Options options) {
        options.seed = seed;
        options.threads = threads;
        options.progress = progress();
        return options;
    }

    /// What a task chose, for --json. Headline ones also stand at its top level.
    void show(const meander::OptionFields& choices, bool headline = false);

    /// Throws UsageError unless the option was given.
    void need(std::string_view option) const;

    /// The first of these options that was given; empty if none.
    [[nodiscard]] std::string_view first_given(std::initializer_list<std::string_view> options) const;

    /// Throws UsageError if one of these options was given, since it would have no effect `when`.
    void refuse(std::initializer_list<std::string_view> options, std::string_view when) const;

    void refuse_all(const Arguments& arguments, std::string_view when) const;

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

    /// The same unless the line is empty, with facts for --json, whose keys may have a prefix such as "levels/0/".
    void report(std::string_view line, const Facts& facts, std::string_view prefix = "");
    /// "`what` is 0.9", unless the value is NaN.
    void measure(std::string_view what, const std::string& key, double value);

    /// The result on standard output, unless --json takes its place: a fact on each line, or a row of a table.
    void print(const Facts& facts, bool exactly = false);
    void print_row(std::string name, const std::vector<std::string>& cells);
    void print_row(const std::string& key, const std::string& name, const Facts& facts);

    /// Commits the outputs and prints the summary.
    void finish();

    void clear_progress();

private:
    using Clock = std::chrono::steady_clock;

    Facts summary_;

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

struct NamedCommand {
    std::string name;
    std::string description;
    std::unique_ptr<Command> command;
};
using Commands = std::vector<NamedCommand>;

void add_embedding_commands(Commands& commands);
void add_link_commands(Commands& commands);
void add_node_commands(Commands& commands);
void add_set_commands(Commands& commands);
void add_graph_commands(Commands& commands);

/// "a 1, b 0.5"
[[nodiscard]] std::string listed(const Facts& facts);

[[nodiscard]] bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace cli
