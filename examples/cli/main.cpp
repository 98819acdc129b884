/// The meander command. Exit status: 0, 1 for bad input or a failed run, 2 for bad usage.
#include <algorithm>
#include <array>
#include <iostream>
#include <new>

#include <CLI/CLI.hpp>

#include "session.hpp"
#include "spelling.hpp"

namespace cli {
namespace {

void add(CLI::App& app, const Argument& argument) {
    // One value for each use, taken as it is: CLI11's own lists would split a name such as "[a,b]".
    const auto store = [store = argument.store](const CLI::results_t& values) {
        return std::ranges::for_each(values, store), true;
    };
    if (argument.kind == Argument::Kind::flag) {
        app.add_flag_callback(argument.name, [store] { store({""}); }, argument.help);
        return;
    }
    CLI::Option* const option =
        app.add_option(argument.name, store, argument.help)->type_name(argument.type)->default_str(argument.usual);
    if (argument.kind == Argument::Kind::list) option->take_all();
    if (!argument.name.starts_with('-') && !argument.optional) option->required();
}

/// Does what --choose NAME=VALUE says.
void choose(const Arguments& arguments, Session& session) {
    meander::OptionFields fields;
    for (const Argument& argument : arguments)
        fields.insert(fields.end(), argument.fields.begin(), argument.fields.end());
    for (const std::string& text : session.chosen) {
        const std::string name = text.substr(0, text.find('='));
        meander::find_option(fields, name).set(text.substr(text.find('=') + 1));
        if (!session.given.insert(flag_for(name)).second || session.given.contains(flag_for(name + " = false")))
            throw UsageError(concat('`', name, "` is given twice"));
    }
}

int run(int argc, char** argv, Session& session) {
    CLI::App app("Learning on graphs with random walks", "meander");
    app.set_version_flag("--version", MEANDER_VERSION);
    app.require_subcommand(0, 1);
    Commands commands;
    for (const auto add_some :
         {add_embedding_commands, add_link_commands, add_node_commands, add_set_commands, add_graph_commands})
        add_some(commands);
    CLI::App* const evaluate =
        app.add_subcommand("evaluate", "Measure how good predictions and embeddings are")->require_subcommand(1);
    static constexpr std::array node_tables{"--features", "--labels", "--names", "--node-types"};
    std::vector<CLI::App*> parsers;
    std::vector<Arguments> arguments;
    for (const auto& [name, description, command] : commands) {
        const std::size_t space = name.find(' ');
        parsers.push_back(
            (space == std::string::npos ? &app : evaluate)->add_subcommand(name.substr(space + 1), description));
        Arguments own = command->arguments();
        const auto is_node_table = [](const Argument& each) { return std::ranges::count(node_tables, each.name) > 0; };
        if (std::ranges::any_of(own, is_node_table)) own = own + flags_of(session.node_tables.declared());
        for (const Argument& argument : arguments.emplace_back(own + session.arguments()))
            add(*parsers.back(), argument);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const UsageError& error) {
        throw UsageError(with_flags(error.what(), [](const std::string&) { return true; }));
    }
    for (std::size_t k = 0; k < commands.size(); ++k) {
        if (!parsers[k]->parsed()) continue;
        for (const CLI::Option* option : parsers[k]->parse_order()) session.given.insert(option->get_name());
        const auto exists = [&](const std::string& flag) { return parsers[k]->get_option_no_throw(flag) != nullptr; };
        try {
            for (const std::string& flag : session.given) {
                if (flag.starts_with("--no-") && session.given.contains("--" + flag.substr(5)))
                    throw UsageError(concat("--", flag.substr(5), " and ", flag, " contradict each other"));
            }
            if (std::ranges::none_of(node_tables, [&](const char* flag) { return session.given.contains(flag); }))
                session.refuse_all(flags_of(session.node_tables.declared()),
                                   "without a table of features, labels, names or types");
            choose(arguments[k], session);
            commands[k].command->run(session);
        } catch (const UsageError& error) {
            throw UsageError(with_flags(error.what(), exists));
        } catch (const meander::Error& error) {
            throw meander::Error(with_flags(error.what(), exists));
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
