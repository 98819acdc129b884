/// Graphs and their nodes' names.
#include <meander/graph/generate.hpp>
#include <meander/graph/relations.hpp>
#include <meander/graph/text.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/pairs.hpp>
#include <meander/io/read_any_graph.hpp>
#include <meander/walk/meta_path.hpp>

#include "binding.hpp"

namespace binding {
namespace {

Direction direction_of(bool directed) { return directed ? Direction::directed : Direction::undirected; }

ReadOptions read_options(const nb::dict& keywords) {
    ReadOptions options;
    std::optional<bool> directed;
    Keywords given(keywords);
    given.take("directed", directed);
    if (directed) options.direction = direction_of(*directed);
    return given.finish(options);
}

NodeNames names_of_ids(nb::handle ids, Sides sides) {
    std::vector<bool> integers;
    for (const nb::handle id : ids) integers.push_back(PyIndex_Check(id.ptr()) != 0 && !nb::isinstance<nb::bool_>(id));
    return {strings_of(ids), std::move(sides), std::move(integers)};
}

nb::list ids_of(const NodeNames& names) {
    nb::list ids;
    for (Index u = 0; u < names.size(); ++u)
        ids.append(names.is_integer(u) ? nb::steal(PyLong_FromString(names[u].c_str(), nullptr, 10)) : text(names[u]));
    return ids;
}

nb::tuple arrays_of(std::span<const NodePair> pairs) {
    std::vector<Node> sources;
    std::vector<Node> targets;
    for (const auto [source, target] : pairs) {
        sources.push_back(source);
        targets.push_back(target);
    }
    return nb::make_tuple(owning(std::move(sources)), owning(std::move(targets)));
}

nb::tuple tuple_of(const Types& types) { return nb::make_tuple(types.names, owning(types.of)); }

Types types_in(nb::handle pair) { return {nb::cast<NodeNames>(pair[0]), vector_in<Node>(pair[1])}; }

/// The sources and targets, the weights, the types and the timestamps.
nb::tuple tuple_of(const EdgeRecords& records) {
    return nb::make_tuple(arrays_of(records.edges.pairs), owning(records.edges.weights), tuple_of(records.types),
                          owning(records.timestamps));
}

EdgeRecords records_in(nb::handle parts) {
    const nb::object ends = parts[0];
    EdgeRecords records;
    records.edges.pairs = pairs_of(nb::cast<Array<Node>>(ends[0]), nb::cast<Array<Node>>(ends[1]));
    records.edges.weights = vector_in<double>(parts[1]);
    records.types = types_in(parts[2]);
    records.timestamps = vector_in<double>(parts[3]);
    return records;
}

void bind_names(nb::module_& module) {
    nb::class_<NodeNames>(module, "Names")
        .def("__init__",
             [](NodeNames* self, nb::handle ids, Index first_side, std::vector<std::string> side_names) {
                 Sides sides;
                 if (side_names.size() == 2) {
                     sides = {{side_names[0], side_names[1]}, std::vector<std::uint8_t>(first_side)};
                     sides.of_node.resize(nb::len(ids), 1);
                 }
                 new (self) NodeNames(names_of_ids(ids, std::move(sides)));
             })
        .def("same", [](const NodeNames& self, const NodeNames& other) { return self == other; })
        .def("ids", ids_of)
        .def("select", [](const NodeNames& self, const Array<Node>& nodes) { return self.select(vector_of(nodes)); })
        .def("sides", [](const NodeNames& self) { return owning(self.sides().of_node); })
        .def("__getstate__",
             [](const NodeNames& self) {
                 return nb::make_tuple(ids_of(self), texts(self.sides().names), owning(self.sides().of_node),
                                       self.typed());
             })
        .def("__setstate__", [](NodeNames& self, const nb::tuple& state) {
            const std::vector<std::string> both = strings_of(state[1]);
            const Sides sides{{both.at(0), both.at(1)}, vector_in<std::uint8_t>(state[2])};
            new (&self) NodeNames(nb::cast<bool>(state[3]) ? names_of_ids(state[0], sides)
                                                           : NodeNames(strings_of(state[0]), sides));
        });
    module.def("read_pairs", [](nb::handle table, const NodeNames& names) {
        return arrays_of(unlocked([&, source = source_in(table, "the pairs")] { return parse_pairs(source, names); }));
    });
}

void bind_graph(nb::module_& module) {
    nb::class_<Graph>(module, "Graph")
        .def_prop_ro("names", [](const Graph& self) { return self.names(); })
        .def_prop_ro("size", &Graph::size)
        .def_prop_ro("edge_count", &Graph::edge_count)
        .def_prop_ro("directed", &Graph::directed)
        .def("edges", [](const Graph& self) { return tuple_of(EdgeRecords{self.edges()}); })
        .def("records",
             [](const Graph& self) {
                 return tuple_of(self.records() != nullptr ? *self.records() : EdgeRecords{self.edges()});
             })
        .def("node_types", [](const Graph& self) { return tuple_of(node_types_or_sides(self)); })
        .def("with_node_types",
             [](const Graph& self, nb::handle types) { return self.with_node_types(types_in(types)); })
        .def("left_out", [](const Graph& self) { return left_out(self); })
        .def("__getstate__",
             [](const Graph& self) {
                 return nb::make_tuple(
                     self.names(), tuple_of(EdgeRecords{self.edges()}), self.directed(),
                     self.records() != nullptr ? nb::object(tuple_of(*self.records())) : nb::none(),
                     self.node_types() != nullptr ? nb::object(tuple_of(*self.node_types())) : nb::none());
             })
        .def("__setstate__", [](Graph& self, const nb::tuple& state) {
            Graph graph(nb::cast<NodeNames>(state[0]), records_in(state[1]).edges,
                        direction_of(nb::cast<bool>(state[2])));
            if (!state[3].is_none()) graph = graph.with_records(records_in(state[3]));
            if (!state[4].is_none()) graph = graph.with_node_types(types_in(state[4]));
            new (&self) Graph(std::move(graph));
        });
}

}  // namespace

void bind_graphs(nb::module_& module) {
    bind_names(module);
    bind_graph(module);
    module.def("graph_of_records", [](const NodeNames& names, nb::handle parts, bool directed, int threads) {
        EdgeRecords records = records_in(parts);
        return unlocked(
            [&] { return Graph::from_records(names, std::move(records), direction_of(directed), threads); });
    });
    module.def("graph_of_matrix", [](Index cols, const Array<Node>& offsets, const Array<Node>& columns,
                                     const Array<double>& values, bool directed, int threads) {
        return unlocked(
            [&] { return Graph(sparse_of(cols, offsets, columns, values), {}, direction_of(directed), threads); });
    });
    module.def("read_graph", [](nb::handle given, const nb::dict& keywords) {
        const ReadOptions options = read_options(keywords);
        const std::optional<Table> table =
            nb::isinstance<Table>(given) ? std::optional(nb::cast<Table>(given)) : std::nullopt;
        const auto path = table ? std::filesystem::path() : nb::cast<std::filesystem::path>(given);
        const GraphFile file = unlocked([&] {
            return parse_any_graph(table ? meander::source_of(*table, "the edges") : read_source(path), options);
        });
        return nb::make_tuple(file.graph, text(file.describe()));
    });
    module.def("text_graph", [](nb::handle corpus, const nb::dict& keywords) {
        const TextOptions options = Keywords(keywords).finish(TextOptions());
        const std::vector<std::string> documents =
            nb::isinstance<nb::list>(corpus) ? strings_of(corpus) : parse_documents(source_in(corpus, "the corpus"));
        const auto [graph, features] = unlocked([&] { return text_graph(documents, options); });
        return nb::make_tuple(graph, features);
    });
    module.def("meta_path_graph", [](const std::vector<MetaPath>& paths, const nb::dict& keywords) {
        return unlocked([&, options = Keywords(keywords).finish(MetaPathGraphOptions())] {
            return meta_path_graph(paths, options);
        });
    });
    module.def("generate", [](const nb::dict& keywords) {
        GraphFamily family{};
        const GenerateOptions options =
            Keywords(keywords).take({{family, {.name = "family", .help = ""}}}).finish(GenerateOptions());
        auto [graph, groups] = unlocked([&] { return generate(family, options); });
        return nb::make_tuple(graph, owning(std::move(groups)));
    });
}

}  // namespace binding
