#include <meander/graph/transform.hpp>

#include "inputs.hpp"
#include "learned_links.hpp"

namespace cli {
namespace {

using namespace meander;

class Train : public GraphCommand {
public:
    Arguments arguments() override {
        return with_graph(
            Arguments{
                {.name = "-o,--output",
                 .target = &output_,
                 .help = "The model, as safetensors. It holds the best so far even if training is interrupted",
                 .required = true},
                {"--method", &method_, "multiscale, unless a setting of Gelato's is given", {"multiscale", "gelato"}},
                {"--features", &features_,
                 "Node features: Matrix Market, .npy, or a table whose first column is the node"},
                {"--valid", &valid_, "Gelato: validation edges. Without them, a twentieth of EDGES is held out"}} +
            learned_.arguments());
    }

    void run(Session& session) override {
        if (output_.empty()) throw UsageError("-o needs a file");
        OutputFile& file = *session.model_output(output_);
        if (method_.empty()) method_ = learned_.wants_gelato() ? "gelato" : "multiscale";
        if (method_ == "multiscale") {
            session.refuse({"--valid"}, "on multiscale, which holds out its own edges");
            LearnedLinks::refuse_settings(session, "on multiscale");
        }
        AttributedGraph data{.graph = edges.read(session), .features = {}};
        const Graph valid = valid_.empty() ? Graph() : edges.read_also(session, valid_);
        data.graph = with_names(data.graph, merged_names(data.graph.names(), valid.names()));
        if (!features_.empty()) data = read_features(session, features_, data.graph);
        learned_.train(method_, data, edges_among(valid, data.graph.names()).pairs, &file, session);
        session.say("trained " + method_);
        session.summary.set("method", method_);
    }

private:
    std::string output_;
    std::string method_;
    std::string features_;
    std::string valid_;
    LearnedLinks learned_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace cli
