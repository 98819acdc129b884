#include <meander/community/pictures.hpp>
#include <meander/io/results.hpp>

#include "inputs.hpp"
#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

class FindCommunities : public GraphCommand {
public:
    Arguments arguments() override {
        return with_named_graph(
            Arguments{
                {"-o,--output", &output_,
                 "node, its smallest community, and its community at each level: .tsv or .csv"},
                {"--tree", &tree_, "Also write each community's parent, level, size and natural scale"},
                {"--scales",
                 &scales_,
                 "How natural scales are found, for --tree and --plot",
                 {"automatic", "exact", "local"}},
                {.name = "--time",
                 .target = &time_,
                 .help = "Instead, Markov Stability at this time",
                 .least = 1e-9,
                 .most = 10'000},
                {"--scan", &scan_, "Instead, Markov Stability at the times where it is robust"},
                {"--stability", &stability_, "Exact up to 1000 nodes by default", {"exact", "linearized"}},
                {"--labels", &labels_, "Known groups, to compare each level with"},
                {"--plot", &plot_, "Draw the hierarchy, or the scan, as SVG"},
                {"--plot-quality", &plot_quality_, "Draw the largest communities' quality against time, as SVG"}} +
            label_input_.arguments());
    }

    void run(Session& session) override {
        if (time_ && (scan_ || !plot_.empty()))
            throw UsageError("--time gives one partition, so it goes with neither --scan nor --plot");
        if ((time_ || scan_) && !tree_.empty())
            throw UsageError("--tree is for the hierarchy, not for --time or --scan");
        if (!time_ && !scan_ && !stability_.empty()) throw UsageError("--stability needs --time or --scan");
        if (time_ || scan_ || (tree_.empty() && plot_.empty()))
            session.refuse({"--scales"}, "without the --tree or the --plot of a hierarchy");
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const tree = tree_.empty() ? nullptr : &session.table_output(tree_);
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile* const plot_quality = session.plot_output(plot_quality_);
        const Graph graph = edges.read(session);
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        const Labels known = label_input_.read(session, labels_, graph.names());
        const Communities found =
            time_ || scan_ ? by_stability(session, graph, plot) : hierarchy(session, graph, tree, plot);
        if (plot_quality != nullptr)
            plot_quality->write(to_svg(quality_chart(
                graph, found, {.seed = session.seed, .threads = session.threads, .progress = session.progress()})));

        NodeTable table{{{"community", found.labels}}};
        for (const std::vector<Node>& level : found.levels)
            table.columns.push_back({concat("level", table.columns.size()), level});
        write_nodes(session, file, graph, table, shown);
        tell(session, found, known);
    }

private:
    Communities hierarchy(Session& session, const Graph& graph, OutputFile* tree, OutputFile* plot) const {
        const NaturalScales scales = scales_ == "exact"   ? NaturalScales::exact
                                     : scales_ == "local" ? NaturalScales::local
                                                          : NaturalScales::automatic;
        Communities found =
            communities(graph, {.scales = tree != nullptr || plot != nullptr ? scales : NaturalScales::none,
                                .seed = session.seed,
                                .threads = session.threads,
                                .progress = session.progress()});
        if (plot != nullptr) plot->write(hierarchy_svg(found));
        if (tree == nullptr) return found;
        const TableFormat format(tree->path());
        tree->write(format.row("community", "parent", "level", "size", "natural_scale"));
        for (std::size_t c = 0; c < found.tree.size(); ++c) {
            const auto [parent, level, size, scale] = found.tree[c];
            tree->write(format.row(c, parent, level + 1, size, std::isnan(scale) ? "nan" : brief(scale)));
        }
        return found;
    }

    /// The levels of a scan are its robust scales, which need not be nested, and its flat answer is the most robust.
    Communities by_stability(Session& session, const Graph& graph, OutputFile* plot) const {
        const bool linearized =
            stability_.empty() ? graph.size() > most_nodes_for_exact_scan : stability_ == "linearized";
        std::vector<Partition> partitions;
        if (time_) {
            partitions.push_back(markov_stability(graph, {.time = *time_,
                                                          .linearized = linearized,
                                                          .seed = session.seed,
                                                          .threads = session.threads,
                                                          .progress = session.progress()}));
        } else {
            const StabilityScan scan = scan_stability(graph, {.linearized = linearized,
                                                              .seed = session.seed,
                                                              .threads = session.threads,
                                                              .progress = session.progress()});
            if (plot != nullptr) plot->write(to_svg(scan_chart(scan)));
            for (const Index k : scan.robust) partitions.push_back(scan.partitions[k]);
            if (partitions.empty()) {
                session.say("no scale is robust, so the communities are those of the longest time");
                partitions.push_back(scan.partitions.back());
            }
        }
        Communities found{.labels = partitions[0].labels, .count = partitions[0].count};
        std::ranges::sort(partitions, std::greater<>(), &Partition::time);
        for (Partition& partition : partitions) {
            session.say(concat("at time ", brief(partition.time), ", the ", linearized ? "linearized" : "exact",
                               " stability is ", brief(partition.stability)));
            session.summary.set(concat("levels/", found.levels.size(), "/time"), partition.time);
            session.summary.set(concat("levels/", found.levels.size(), "/stability"), partition.stability);
            found.levels.push_back(std::move(partition.labels));
        }
        return found;
    }

    static void tell(Session& session, const Communities& found, const Labels& known) {
        session.summary.set("communities", found.count);
        for (std::size_t l = 0; l < found.levels.size(); ++l) {
            std::vector<Node> ids = found.levels[l];
            std::ranges::sort(ids);
            const Index count = std::unique(ids.begin(), ids.end()) - ids.begin();
            session.summary.set(concat("levels/", l, "/communities"), count);
            std::string line = concat("level ", l + 1, " has ", count, count == 1 ? " community" : " communities");
            if (known.size() > 0) {
                const double ami = agreement(found.levels[l], known.groups()).ami;
                session.summary.set(concat("levels/", l, "/ami"), ami);
                line += concat("; AMI with the labels ", brief(ami));
            }
            session.say(line);
        }
    }

    std::string output_ = "-";
    std::string tree_;
    std::string scales_ = "automatic";
    std::string stability_;
    std::string labels_;
    LabelInput label_input_;
    std::string plot_;
    std::string plot_quality_;
    std::optional<double> time_;
    bool scan_ = false;
};

}  // namespace

std::unique_ptr<Command> communities_command() { return std::make_unique<FindCommunities>(); }

}  // namespace cli
