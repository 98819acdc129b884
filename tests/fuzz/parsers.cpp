/// libFuzzer targets for every parser. MEANDER_PARSER names one; see docs/design.md for the commands.
/// A parser may throw a meander::Error, and must do nothing worse.
#include <cstdlib>
#include <cstring>
#include <map>

#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/model_file.hpp>
#include <meander/classify/classify.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/features/read_features.hpp>
#include <meander/io/detail/npy.hpp>
#include <meander/io/display_names.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_any_graph.hpp>
#include <meander/io/tu.hpp>
#include <meander/learn/detail/layer_file.hpp>
#include <meander/link/model_file.hpp>
#include <meander/substructure/detail/gcn_batch.hpp>
#include <meander/substructure/gcn_training.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace {

using namespace meander;

struct Parser {
    void (*parse)(const Source&);
    /// Valid inputs to start from.
    std::vector<std::string> (*seeds)();
};

void attempt(FunctionRef<void()> parse) {
    try {
        parse();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    }
}

const Graph& three_nodes() {
    static const Graph graph(NodeNames::numbered(3), {.pairs = {{0, 1}, {1, 2}}}, Direction::undirected, 1);
    return graph;
}

void parse_as_graph(const Source& source) {
    static_cast<void>(parse_graph(
        source,
        {.direction = source.bytes.size() % 4 == 0 ? Direction::directed : Direction::undirected, .threads = 1}));
}

template <GraphFormat Format>
void parse_in(const Source& source) {
    // Millions of declared nodes are valid, and would only slow the search.
    for (std::size_t begin = 0, end = 0; (begin = source.bytes.find_first_of("123456789", end)) != std::string::npos;) {
        end = std::min(source.bytes.find_first_not_of("0123456789", begin), source.bytes.size());
        if (end - begin >= 6 && end - begin <= 10) return;
    }
    static_cast<void>(parse_any_graph(source, {.format = Format, .threads = 1}));
}

void parse_as_features(const Source& source) { static_cast<void>(parse_features(source, three_nodes())); }

/// The files of a set, with a bar between them.
void parse_as_tu(const Source& source) {
    std::vector<Source> files;
    for (const std::string_view part : detail::split(source.bytes, "|")) files.push_back({"part", std::string(part)});
    files.resize(4);
    static_cast<void>(parse_tu({files[0], files[1], files[2], files[3]}));
}

/// A model that loads is applied too, since the reader alone stands between a file's shapes and the kernels.
void parse_as_model(const Source& source) {
    const Features features = Eigen::Matrix<double, 3, 2>::Identity();
    const LabelledGraph molecule({0, 0}, {{0, 1}});
    attempt([&] { static_cast<void>(parse_model<LinkModel>(source)); });
    attempt([&] { static_cast<void>(GcnClassifier(parse_model<GcnModel<float>>(source), 1)(molecule)); });
    attempt([&] { static_cast<void>(parse_learned_distance(source)(molecule, molecule)); });
    attempt([&] { static_cast<void>(classify(parse_model<DiffusionModel>(source), three_nodes(), features, 1)); });
    attempt([&] { static_cast<void>(anomalies(parse_model<WaveletModel>(source), three_nodes(), features, 1)); });
}

std::vector<std::string> model_seeds() {
    Random random(1);
    const LabelledGraph pair({0, 1}, {{0, 1}});
    const detail::FeatureScaling scaling{{0}, {1, 1}, {1}};
    detail::ModelWriter distance("distance");
    distance.set("node_labels", 0);
    for (const char* name : {"pre", "post.0", "post.2"})
        detail::write_layer(distance, name, detail::Linear<float>(1, 1, random));
    return {
        distance.bytes(), model_bytes(detail::untrained_gcn<float>({{pair, pair}, {0, 1}}, 2, 2, random)),
        model_bytes(DiffusionModel{NodeNames::numbered(2), scaling,
                                   detail::untrained_network<float>(Diffusion::mlp, 2, 2, 1, 2, 0)}),
        model_bytes(WaveletModel{scaling, {beta_wavelets(1), 2, 2, random}}),
        model_bytes(GelatoModel{.scaling = {.factors = {1, 1}}, .network = detail::EdgeNetwork<float>(2, 2, random)})};
}

const Parser& chosen_parser() {
    using Seeds = std::vector<std::string>;
    static const std::map<std::string, Parser> parsers{
        {"edges",
         {parse_as_graph,
          [] {
              return Seeds{"Title\r\nsource;target;weight\r\n\"a \"\"b\";c;1,5\r\n",
                           "# c\n1 2 {'weight': 2}\n2 3 {}\n",
                           ",u,v\n0,1,2\n",
                           "#userId\tmovie_id\tday\n1\t1\t5\n",
                           "3 3\n1::2::3\n",
                           "a is b c\nb b 0\n"};
          }}},
        {"matrix-market",
         {[](const Source& source) {
              attempt([&] { parse_as_graph(source); });
              parse_as_features(source);
          },
          [] {
              return Seeds{"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 -1\n",
                           "%%MatrixMarket matrix array integer general\n3 1\n1\n2\n3\n"};
          }}},
        {"adjlist", {parse_in<GraphFormat::adjacency_list>, [] { return Seeds{"a b c\nb: c\nd\n", "1\t2,3\n"}; }}},
        {"sif", {parse_in<GraphFormat::sif>, [] { return Seeds{"a\tpp\tb\tc\nd\n"}; }}},
        {"metis",
         {parse_in<GraphFormat::metis>, [] { return Seeds{"3 1 111 2\n1 9 9 2 5\n1 9 9 1 5\n\n", "2 1\n2\n1\n"}; }}},
        {"dimacs", {parse_in<GraphFormat::dimacs>, [] { return Seeds{"c x\np sp 3 2\na 1 2 7\ne 2 3\n"}; }}},
        {"pajek",
         {parse_in<GraphFormat::pajek>,
          [] {
              return Seeds{"*Vertices 2\n1 \"a\"\n2 b\n*Arcs\n1 2 3\n*Edgeslist\n1 2\n",
                           "*Vertices 3 1\n*Matrix\n1 2\n"};
          }}},
        {"gml",
         {parse_in<GraphFormat::gml>,
          [] {
              return Seeds{
                  "graph [ directed 1 node [ id 1 label \"&#233;\" g [ x 1 ] ] edge [ source 1 target 1 weight 2 ] ]"};
          }}},
        {"graphml",
         {parse_in<GraphFormat::graphml>,
          [] {
              return Seeds{
                  "<graphml><key id='weight'><default>2</default></key><key id='name'/><graph><node id='n0'>"
                  "<data key='name'>a</data></node><edge source='n0' target='n0'/></graph></graphml>"};
          }}},
        {"gexf",
         {parse_in<GraphFormat::gexf>,
          [] {
              return Seeds{
                  "<gexf><graph><attributes class='edge'><attribute id='0' title='weight'/></attributes><nodes>"
                  "<node id='a' label='b'/></nodes><edges><edge source='a' target='a'><attvalues>"
                  "<attvalue for='0' value='2'/></attvalues></edge></edges></graph></gexf>"};
          }}},
        {"gzip",
         {[](const Source& source) { static_cast<void>(decompressed(source)); },
          [] { return Seeds{std::string("\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0", 20)}; }}},
        {"npy",
         {[](const Source& source) { static_cast<void>(detail::parse_npy<float>(source)); },
          [] { return Seeds{detail::npy_header<float>(3, 2) + std::string(24, 'a')}; }}},
        {"tables",
         {[](const Source& source) {
              attempt([&] { static_cast<void>(parse_labels(source, three_nodes().names())); });
              attempt([&] { static_cast<void>(parse_display_names(source, three_nodes().names())); });
              attempt([&] { static_cast<void>(parse_documents(source)); });
              parse_as_features(source);
          },
          [] {
              return Seeds{"node,x,y\n0,1,2\n1,3,4\n2,5,6\n", "3 2\n0 1 2\n1 3 4\n2 5 6\n", "id\tlabel\n0\ta\n0\tb\n"};
          }}},
        {"tu", {parse_as_tu, [] { return Seeds{"1, 2\n2, 1\n3, 4\n4, 3\n|1\n1\n2\n2\n|0\n1\n0\n5\n|1\n-1\n"}; }}},
        {"models", {parse_as_model, model_seeds}}};
    static const char* const name = std::getenv("MEANDER_PARSER");  // NOLINT(concurrency-mt-unsafe)
    return parsers.at(name == nullptr ? "edges" : name);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    attempt([&] { chosen_parser().parse({"input", std::string(data, data + size)}); });
    return 0;
}

/// Now and then starts again from a seed, so that no corpus need be kept.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
    static const std::vector<std::string> seeds = chosen_parser().seeds();
    if (const std::string& fresh = seeds[seed / 64 % seeds.size()]; seed % 64 == 0 && fresh.size() <= capacity) {
        std::ranges::copy(fresh, data);
        return fresh.size();
    }
    return LLVMFuzzerMutate(data, size, capacity);
}
// NOLINTEND(readability-identifier-naming)
