/// The commands that predict links.
#include <cmath>
#include <meander/eval/recommendations.hpp>
#include <meander/io/pairs.hpp>
#include <meander/link/compare.hpp>
#include <meander/link/model_file.hpp>
#include <meander/link/pictures.hpp>
#include <meander/link/signs.hpp>
#include <meander/similarity/polarization.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class LinkCommand : public GraphCommand {
protected:
    Arguments method_arguments(OptionFields fields) {
        const Argument loops = in_words("--self-loops", take(fields, "self_loops"), {"isolated", "all"});
        return Arguments{features_argument(features)} + flags_of(fields) + Arguments{loops};
    }

    Argument model_argument() { return {"--model", model, "What train saved, instead of training now"}; }

    LinkOptions read_options(Session& session) {
        if (!model.empty()) options.model = parse_model<LinkModel>(session.input(model));
        return options;
    }

    LinkOptions options;
    std::vector<std::string> features;
    std::string model;
};

class Predict : public LinkCommand {
public:
    Arguments arguments() override {
        return Arguments{{"-o,--output", output_, "source, target and score, best first: .tsv or .csv"},

                         {"--negative", negative_, "Predict conflicts in a signed graph"},
                         {"--node", nodes_, "Only links from this node; may be repeated"},

                         {"--candidates", candidates_, "Score these pairs instead, in their order"},
                         model_argument()} +
               flags_of(request_.declared() + signs_.declared()) + method_arguments(options.declared()) + with_names();
    }

    void run(Session& session) override {
        if (negative_ && options.method.value_or(LinkMethod::pole) != LinkMethod::pole)
            throw UsageError("--negative needs --method pole");
        if (!candidates_.empty()) session.refuse({"--top", "--node", "--per-node"}, "with --candidates");
        OutputFile& file = session.table_output(output_);
        const AttributedGraph data = read_features(session, features, edges.read(session));
        const Graph& graph = data.graph;
        if (negative_ && !graph.negative_edge())
            throw InvalidInput("--negative needs a graph with negative edges, and this one has none");
        if (candidates_.empty() || !graph.negative_edge())
            session.refuse_all(flags_of(SignOptions().declared()), "without --candidates in a signed graph");
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        request_.nodes = find_nodes(nodes_, graph.names(), shown);
        const std::vector<NodePair> pairs =
            candidates_.empty() ? std::vector<NodePair>() : parse_pairs(session.input(candidates_), graph.names());
        request_.threads = session.threads;
        request_.progress = session.progress();
        const LinkPrediction found = link_predictor(graph, data.features, session.prepare(read_options(session)));
        session.show(found.choices.declared(), true);
        const std::string_view method = name_of(*found.choices.method);
        if (!options.method) session.say(concat("the method is ", method));
        if (negative_ && !found.conflicts) throw InvalidInput("--negative needs a signed model");
        const LinkPredictor& predictor = negative_ ? *found.conflicts : found.links;
        if (!candidates_.empty()) {
            SignPrediction signs;
            if (graph.negative_edge())
                signs = predict_signs(edges.read_arcs(session, graph), pairs, session.prepare(signs_));
            session.show(signs.choices.declared());
            write_ranked(session, file, graph.names(), predictor.score(pairs, session.threads), shown,
                         {.positive = signs.positive});
            return;
        }
        const std::vector<ScoredPair> links = predictor.top(request_);
        if (std::ssize(links) < request_.top)
            session.say(concat(method, " has a score for only ", counted(std::ssize(links), "unconnected pair")));
        write_ranked(session, file, graph.names(), links, shown);
    }

private:
    std::string output_ = "-";
    std::string candidates_;
    std::vector<std::string> nodes_;
    bool negative_ = false;
    RankOptions request_;
    SignOptions signs_;
};

class Train : public LinkCommand {
public:
    Arguments arguments() override {
        return Arguments{
                   {"-o,--output", output_,
                    "Required: the model, as safetensors. If training is interrupted, the best so far"},

                   {"--valid", valid_, "Gelato: validation edges. Without them, a twentieth of EDGES is held out"}} +
               method_arguments(options.declared()) + edges.arguments();
    }

    void run(Session& session) override {
        if (output_.empty()) throw UsageError("--output is required");
        OutputFile& file = *session.model_output(output_);
        const Graph own = edges.read(session);
        const Graph valid = edges.read_also(session, valid_);
        const AttributedGraph data =
            read_features(session, features, given_split(own, {}, valid, session.threads).train);
        options.gelato.validation = edges_among(valid, data.graph.names()).pairs;
        if (!file.temporary_path().empty())
            options.on_best = [&](const LinkModel& best) { save_model(file.path(), best); };
        const LinkTraining training = train_links(data.graph, data.features, session.prepare(read_options(session)));
        file.write(model_bytes(training.model));
        session.show(training.choices.declared(), true);
        session.say(concat("trained ", name_of(*training.choices.method)));
        if (std::isnan(training.validation)) return;
        session.report(
            concat("epoch ", training.best_epoch, " was the best, with a validation AP of ",
                   brief(training.validation)),
            {{"best_epoch", Index{training.best_epoch}}, {"validation_average_precision", training.validation}});
    }

private:
    std::string output_;
    std::string valid_;
};

class EvaluateLinks : public LinkCommand {
public:
    Arguments arguments() override {
        OptionFields fields = options.declared();
        Argument methods("--method", take(fields, "method"));
        methods.help = "May be repeated. By default, all that suit the input";
        methods.kind = Argument::Kind::list;
        methods.store = [this, set = methods.store](const std::string& name) {
            set(name);
            comparison_.methods.push_back(*std::exchange(options.method, std::nullopt));
        };
        return Arguments{{"--test", test_, "Held-out edges. Without them, a tenth of EDGES is held out"},
                         {"--valid", valid_, "Validation edges, which are then no negatives"},
                         methods,
                         {"--hits", hits_, "The k of hits@k", {1}},
                         {"--plot", plot_, "Draw precision against k, as SVG"},
                         model_argument()} +
               flags_of(comparison_.declared()) + method_arguments(fields) + edges.arguments();
    }

    void run(Session& session) override {
        if (test_.empty() && !model.empty())
            throw UsageError(
                "a --model has seen the edges that it was trained on, so it needs a --test that it has not");
        if (test_.empty() && !valid_.empty()) throw UsageError("--valid needs --test");
        OutputFile* const plot = session.plot_output(plot_);
        const Graph own = edges.read(session);
        const Graph test = edges.read_also(session, test_);
        const Graph valid = edges.read_also(session, valid_);
        const AttributedGraph data =
            read_features(session, features, given_split(own, test, valid, session.threads).train);
        const EdgeSplit split = test_.empty()
                                    ? split_edges(data.graph, {.seed = session.seed, .threads = session.threads})
                                    : given_split(data.graph, test, valid, session.threads);
        comparison_.links = read_options(session);
        const LinkComparison found = compare_links(split, data.features, session.prepare(comparison_));
        session.show(found.choices.declared());
        if (found.choices.sources < split.train.size())
            session.say(concat("estimated from the pairs of ", *found.choices.sources, " random nodes"));
        session.print_row("method", {"AP", "AUC", "precision@100%", concat("hits@", hits_)});
        for (Index row = 0; const auto& [name, metrics] : found.methods) {
            session.print_row(concat("methods/", row++), name,
                              {{"average_precision", metrics.average_precision},
                               {"auc", metrics.auc},
                               {"precision", metrics.precision_at_share()},
                               {"hits", metrics.hits_at(hits_)}});
        }
        if (plot != nullptr) plot->write(to_svg(precision_chart(found)));
    }

private:
    std::string test_;
    std::string valid_;
    std::string plot_;
    Index hits_ = 1000;
    ComparisonOptions comparison_;
};

class Recommend : public GraphCommand {
public:
    Arguments arguments() override {
        Arguments all =
            Arguments{{"-o,--output", output_, "user, item and score, each user's best first: .tsv or .csv"},

                      {"--user", users_, "Only this user; may be repeated"},
                      {"--item", items_, "Instead, a new user who has this item; may be repeated"},
                      {"--similar", similar_, "Instead, the items that are most like this one; may be repeated"},
                      {"--model", model_, "What --save-model saved. EDGES then holds newer interactions, if any"},
                      {"--save-model", saved_, "Keep the model, with the interactions, as safetensors"}} +
            flags_of(request_.declared() + training_.declared()) + with_names();
        std::ranges::find(all, "EDGES", &Argument::name)->optional = true;
        return all;
    }

    void run(Session& session) override {
        if (model_.empty() && !edges.given()) throw UsageError("EDGES is required, unless there is a --model");
        if (!model_.empty()) session.refuse({"--save-model", "--seed"}, "with --model");
        if (!model_.empty()) session.refuse_all(flags_of(RecommenderOptions().declared()), "with --model");
        if (!items_.empty()) session.refuse({"--user", "--similar"}, "with --item");
        if (!similar_.empty()) session.refuse({"--user"}, "with --similar");
        OutputFile& file = session.table_output(output_);
        OutputFile* const saved = session.model_output(saved_);
        edges.expect_ratings(session);
        const Graph read = model_.empty() || edges.given() ? edges.read(session) : Graph();
        std::optional<Recommender> recommender;
        if (!model_.empty()) recommender.emplace(parse_model<RecommenderModel>(session.input(model_)));
        const Graph ratings = !recommender    ? read
                              : edges.given() ? recommender->with_ratings(read, session.threads)
                                              : recommender->model().ratings;
        const NodeNames& names = ratings.names();
        const std::vector<std::string> shown = edges.display.read(session, names);
        for (const std::string& user : users_) request_.users.push_back(Recommender::find(names, user, true, shown));
        for (Node u = 0; users_.empty() && u < read.size(); ++u) {
            if (is_user(read.names(), u)) request_.users.push_back(Recommender::find(names, read.names()[u], true));
        }
        if (!recommender) {
            RecommenderTraining training = train_recommender(ratings, session.prepare(training_));
            session.show(training.choices.declared());
            if (saved != nullptr) saved->write(model_bytes(training.model));
            recommender.emplace(std::move(training.model));
        }
        if (!items_.empty() || !similar_.empty()) {
            write_items(session, file, *recommender, shown);
            return;
        }
        request_.threads = session.threads;
        request_.progress = session.progress();
        const auto lists = model_.empty() ? recommender->top(request_) : recommender->top(ratings, request_);
        write_ranked(session, file, names, lists, shown, recommendation_header);
    }

private:
    void write_items(Session& session, OutputFile& file, const Recommender& recommender,
                     std::vector<std::string> shown) const {
        const NodeNames& names = recommender.names();
        shown.resize(shown.empty() ? 0 : names.size());
        std::vector<Node> asked;
        for (const std::string& name : items_.empty() ? similar_ : items_)
            asked.push_back(Recommender::find(names, name, false, shown));
        if (!items_.empty()) {
            write_ranked(session, file, names, recommender.for_items(asked, request_.top), shown,
                         recommendation_header);
            return;
        }
        std::vector<ScoredPair> lists;
        for (const Node item : asked)
            std::ranges::copy(recommender.similar_to(item, request_.top), std::back_inserter(lists));
        write_ranked(session, file, names, lists, shown, {.names = {"item", "similar", "cosine"}, .sides = false});
    }

    std::string output_ = "-";
    std::string model_;
    std::string saved_;
    std::vector<std::string> users_;
    std::vector<std::string> items_;
    std::vector<std::string> similar_;
    RecommenderOptions training_;
    RecommendOptions request_;
};

class EvaluateRecommendations : public GraphCommand {
public:
    Arguments arguments() override {
        return Arguments{{"--test", test_, "Held-out interactions. Without them, a fifth of EDGES is held out"},
                         {"--top", top_, "The k of Recall@k and NDCG@k", {1}}} +
               flags_of(training_.declared()) + edges.arguments();
    }

    void run(Session& session) override {
        edges.expect_ratings(session);
        const Graph own = edges.read(session);
        const RecommenderOptions options = session.prepare(training_);
        EdgeSplit split =
            test_.empty()
                ? split_edges(own,
                              {.test = 0.2, .keep_connected = false, .seed = options.seed, .threads = options.threads})
                : given_split(own, edges.read_also(session, test_), {}, session.threads);
        if (const Index known = drop_known_test_edges(split); known > 0)
            session.report(concat("left out ", counted(known, "test pair"), " that EDGES has too"),
                           {{"known_test_pairs", known}});
        RecommenderTraining training = train_recommender(split.train, options);
        session.show(training.choices.declared());
        const std::vector<ScoredPair> lists =
            Recommender(std::move(training.model))
                .top({.top = top_, .threads = options.threads, .progress = options.progress});
        const RecommendationMetrics metrics = evaluate_recommendations(lists, split.test.pairs, top_);
        session.print({{"recall", metrics.recall}, {"ndcg", metrics.ndcg}, {"users", metrics.users}});
    }

private:
    std::string test_;
    Index top_ = 20;
    RecommenderOptions training_;
};

class MeasurePolarization : public GraphCommand {
public:
    Arguments arguments() override {
        return Arguments{{"-o,--output", output_, "node and polarization: .tsv, .csv, .graphml or .gexf"},

                         {"--node", nodes_, "Only this node; may be repeated"},

                         {"--all", all_, "Every node, however long it takes"},
                         {"--plot", plot_, "Draw the similarity of positive, negative and absent pairs, as SVG"}} +
               flags_of(options_.declared()) + with_names();
    }

    void run(Session& session) override {
        if (all_) session.refuse({"--sample", "--node"}, "with --all");
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const plot = session.plot_output(plot_);
        const Graph graph = edges.read(session);
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        options_.nodes = find_nodes(nodes_, graph.names(), shown);
        if (all_) options_.sample = std::max<Index>(graph.size(), 2);
        const Polarization result = polarization(graph, session.prepare(options_));
        session.show(result.choices.declared());
        write_nodes(session, file, graph, to_table(result), shown);
        if (plot != nullptr) plot->write(to_svg(sign_chart(graph, session.prepare(SignedLinkOptions()))));
        if (!nodes_.empty()) return;
        const std::string sampled = concat(" +- ", brief(result.margin), " (95%), from a sample of ",
                                           result.nodes.size(), " nodes; --all measures every one");
        session.report(
            "the graph's polarization is " + brief(result.mean) +
                (std::ssize(result.nodes) < graph.size() ? sampled : ""),
            {{"polarization", result.mean}, {"margin", result.margin}, {"measured_nodes", std::ssize(result.nodes)}});
    }

private:
    std::string output_ = "-";
    std::string plot_;
    std::vector<std::string> nodes_;
    bool all_ = false;
    PolarizationOptions options_;
};

}  // namespace

void add_link_commands(Commands& commands) {
    commands.push_back({"predict", "Rank the most likely new links", std::make_unique<Predict>()});
    commands.push_back({"recommend", "Recommend items to users", std::make_unique<Recommend>()});
    commands.push_back({"train", "Train a link predictor, and save it for predict --model", std::make_unique<Train>()});
    commands.push_back({"polarization", "Measure the polarization of a signed graph and its nodes",
                        std::make_unique<MeasurePolarization>()});
    commands.push_back({"evaluate links", "Compare methods on held-out edges, against all unconnected pairs",
                        std::make_unique<EvaluateLinks>()});
    commands.push_back({"evaluate recommendations", "Recall and NDCG on held-out interactions",
                        std::make_unique<EvaluateRecommendations>()});
}

}  // namespace cli
