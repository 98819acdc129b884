/// The meander command. Exit status: 0, 1 for bad input or a failed run, 2 for bad usage.
#include <iostream>
#include <new>

#include <CLI/CLI.hpp>

#include "session.hpp"
#include "spelling.hpp"

namespace cli {
namespace {

struct Entry {
    std::string name;
    std::string description;
    /// Null for a group of commands.
    std::unique_ptr<Command> command;
    CLI::App* parser = nullptr;
};

std::vector<Entry> all_commands() {
    std::vector<Entry> entries;
    entries.push_back({"embed", "Compute a vector for each node", embed_command()});
    entries.push_back({"predict", "Rank the most likely new links", predict_command()});
    entries.push_back({"train", "Train a link predictor, and save it for predict --model", train_command()});
    entries.push_back({"neighbors", "Find each node's nearest neighbours in an embedding", neighbors_command()});
    entries.push_back(
        {"polarization", "Measure the polarization of a signed graph and its nodes", polarization_command()});
    entries.push_back({"communities", "Find communities within communities", communities_command()});
    entries.push_back({"explain", "Show what would change a graph classifier's verdicts", explain_command()});
    entries.push_back({"classify", "Label all nodes from a few", classify_command()});
    entries.push_back({"anomalies", "Score each node, and find anomalous groups", anomalies_command()});
    entries.push_back({"split", "Hold out edges for testing", split_command()});
    entries.push_back({"evaluate", "Measure how good predictions and embeddings are", nullptr});
    entries.push_back({"evaluate links", "Compare methods on held-out edges, against all unconnected pairs",
                       evaluate_links_command()});
    entries.push_back({"evaluate nodes", "Classify nodes from an embedding", evaluate_nodes_command()});
    entries.push_back(
        {"evaluate clusters", "Cluster an embedding, and compare with labels", evaluate_clusters_command()});
    entries.push_back({"info", "Describe a graph", info_command()});
    entries.push_back({"generate", "Write a generated graph", generate_command()});
    return entries;
}

/// Decimal only, where CLI11 would read 010 as 8 and let -1 wrap around.
template <class Number>
    requires std::is_arithmetic_v<Number>
Number parse_number(const Argument& argument, const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const auto refuse = [&](const auto&... need) {
        return CLI::ValidationError(argument.name, meander::concat("needs ", need..., ", not '", text, "'"));
    };
    if (error != std::errc{} || end != text.data() + text.size())
        throw refuse(std::is_integral_v<Number> ? "a whole number in range" : "a number");
    if (!(static_cast<double>(value) >= argument.least)) throw refuse("at least ", argument.least);
    if (static_cast<double>(value) > argument.most) throw refuse("at most ", argument.most);
    return value;
}

template <class T>
CLI::Option* add_typed(CLI::App& app, const Argument& argument, T& target) {
    if constexpr (std::same_as<T, bool>) {
        return app.add_flag(argument.name, target, argument.help);
    } else if constexpr (std::same_as<T, std::string>) {
        return app.add_option(argument.name, target, argument.help)->capture_default_str();
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
        // One value for each use, taken as it is: CLI11's own lists would split a name such as "[a,b]".
        const auto store = [&target](const CLI::results_t& values) { return target = values, true; };
        return app.add_option(argument.name, store, argument.help)->take_all()->type_name("TEXT");
    } else {
        using Number = std::conditional_t<std::is_arithmetic_v<T>, T, double>;
        CLI::Option* const option = app.add_option_function<std::string>(
            argument.name,
            [argument, &target](const std::string& text) { target = parse_number<Number>(argument, text); },
            argument.help);
        if constexpr (std::is_arithmetic_v<T>) {
            if (static_cast<double>(target) >= argument.least) option->default_str(meander::concat(target));
        }
        return option->type_name("NUMBER");
    }
}

void add(CLI::App& app, const Argument& argument) {
    CLI::Option* const option = std::visit(
        [&]<class Target>(Target target) {
            if constexpr (std::is_pointer_v<Target>) {
                return add_typed(app, argument, *target);
            } else {
                return app.add_flag(argument.name, argument.help);
            }
        },
        argument.target);
    if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
    if (argument.required || !argument.name.starts_with('-')) option->required();
}

int run(int argc, char** argv, Session& session) {
    CLI::App app("Learning on graphs with random walks", "meander");
    app.set_version_flag("--version", MEANDER_VERSION);
    app.require_subcommand(0, 1);
    std::vector<Entry> entries = all_commands();
    for (Entry& entry : entries) {
        const std::size_t space = entry.name.find(' ');
        CLI::App* const parent = space == std::string::npos ? &app : app.get_subcommand(entry.name.substr(0, space));
        entry.parser = parent->add_subcommand(entry.name.substr(space + 1), entry.description);
        if (!entry.command) {
            entry.parser->require_subcommand(1);
            continue;
        }
        Arguments arguments = entry.command->arguments();
        session.declare(arguments);
        for (const Argument& argument : arguments) add(*entry.parser, argument);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    for (const Entry& entry : entries) {
        if (!entry.command || !entry.parser->parsed()) continue;
        for (const CLI::Option* option : entry.parser->parse_order()) session.given.insert(option->get_name());
        try {
            entry.command->run(session);
        } catch (const meander::Error& error) {
            throw meander::Error(with_flags(error.what(), [&](const std::string& flag) {
                return entry.parser->get_option_no_throw(flag) != nullptr;
            }));
        }
        session.finish();
        return 0;
    }
    std::cerr << app.help();
    return 2;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
    cli::Session session;
    const auto fail = [&](const char* message, int status) {
        session.clear_progress();
        std::cerr << "meander: " << message << '\n';
        return status;
    };
    try {
        return cli::run(argc, argv, session);
    } catch (const cli::UsageError& error) {
        return fail(error.what(), 2);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", 1);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
