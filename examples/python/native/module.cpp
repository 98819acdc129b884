/// The extension module: errors, and the graphs, features, labels and tables that tasks take and give.
#include <meander/features/read_features.hpp>
#include <meander/graph/generate.hpp>
#include <meander/graph/text.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_any_graph.hpp>
#include <meander/io/results.hpp>
#include <meander/walk/meta_path.hpp>

#include "binding.hpp"

namespace binding {
namespace {

using Path = std::filesystem::path;

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [](const char* kind, const Error& error) {
        const nb::object errors = nb::module_::import_("meander._errors");
        PyErr_SetObject(errors.attr(kind).ptr(), errors.attr("respelt")(text(error.what())).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const InvalidInput& error) {
        raise("InvalidInput", error);
    } catch (const FileError& error) {
        raise("FileError", error);
    } catch (const TooLarge& error) {
        raise("TooLarge", error);
    } catch (const Cancelled& error) {
        raise("Cancelled", error);
    } catch (const Error& error) {
        raise("Error", error);
    }
}

Direction direction_of(bool directed) { return directed ? Direction::directed : Direction::undirected; }

ReadOptions read_options(const nb::dict& keywords) {
    ReadOptions options;
    std::optional<bool> directed;
    Keywords given(keywords);
    given.take("directed", directed);
    if (directed) options.direction = direction_of(*directed);
    return given.finish(options);
}

/// A path, or the text of a table.
Source source_in(nb::handle given, const char* name) {
    return nb::isinstance<nb::bytes>(given) ? source_of(nb::cast<nb::bytes>(given), name)
                                            : decompressed(read_source(nb::cast<Path>(given)));
}

Eigen::Map<const SparseMatrix> sparse_of(Index cols, const Array<Node>& offsets, const Array<Node>& columns,
                                         const Array<double>& values) {
    return {static_cast<Index>(offsets.size()) - 1,
            cols,
            static_cast<Index>(values.size()),
            offsets.data(),
            columns.data(),
            values.data()};
}

void bind_graphs(nb::module_& module) {
    nb::class_<NodeNames>(module, "Names")
        .def("__init__",
             [](NodeNames* self, nb::handle names, Index first_side, std::vector<std::string> side_names) {
                 std::vector<std::string> strings = strings_of(names);
                 Sides sides;
                 if (side_names.size() == 2) {
                     sides = {{side_names[0], side_names[1]}, std::vector<std::uint8_t>(first_side)};
                     sides.of_node.resize(strings.size(), 1);
                 }
                 new (self) NodeNames(std::move(strings), std::move(sides));
             })
        .def("same", [](const NodeNames& self, const NodeNames& other) { return self == other; })
        .def("texts", &texts<NodeNames>)
        .def("sides", [](const NodeNames& self) { return owning(self.sides().of_node); });

    nb::class_<Graph>(module, "Graph")
        .def_prop_ro("names", [](const Graph& self) { return self.names(); })
        .def_prop_ro("size", &Graph::size)
        .def_prop_ro("edge_count", &Graph::edge_count)
        .def_prop_ro("directed", &Graph::directed)
        .def("edges", [](const Graph& self) {
            EdgeList edges = self.edges();
            std::vector<Node> ends;
            for (const auto [source, target] : edges.pairs) ends.insert(ends.end(), {source, target});
            return nb::make_tuple(owning(std::move(ends)), owning(std::move(edges.weights)));
        });
    module.def("graph_of_edges", [](const NodeNames& names, const Array<Node>& sources, const Array<Node>& targets,
                                    const Array<double>& weights, bool directed, int threads) {
        const EdgeList edges{pairs_of(sources, targets), vector_of(weights)};
        return unlocked([&] { return Graph(names, edges, direction_of(directed), threads); });
    });
    module.def("graph_of_matrix", [](Index cols, const Array<Node>& offsets, const Array<Node>& columns,
                                     const Array<double>& values, bool directed, int threads) {
        return unlocked(
            [&] { return Graph(sparse_of(cols, offsets, columns, values), {}, direction_of(directed), threads); });
    });
    module.def("read_graph", [](const Path& path, const nb::dict& keywords) {
        return unlocked([&, options = read_options(keywords)] { return read_any_graph(path, options); });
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
    module.def("layout_of", [](const nb::bytes& head, const nb::dict& keywords) {
        const GraphLayout layout = parse_any_graph(source_of(head, "the data frame"), read_options(keywords)).layout;
        return nb::make_tuple(layout.source_column, layout.target_column, layout.weighted ? layout.weight_column : -1,
                              layout.sides.has_value());
    });
    module.def("generate", [](const nb::dict& keywords) {
        GraphFamily family{};
        const GenerateOptions options =
            Keywords(keywords).take({{family, {.name = "family", .help = ""}}}).finish(GenerateOptions());
        auto [graph, groups] = unlocked([&] { return generate(family, options); });
        return nb::make_tuple(graph, owning(std::move(groups)));
    });
}

void bind_attributes(nb::module_& module) {
    nb::class_<Features>(module, "Features").def(nb::init<>());
    const auto attached = [](const Graph& graph, const Features& rows, const NodeNames* row_names) {
        const auto [whole, features] =
            attach_features(graph, rows, row_names != nullptr ? std::optional(*row_names) : std::nullopt);
        return nb::make_tuple(whole, features);
    };
    module.def("dense_features", [](const Array<double, 2>& rows, nb::handle columns) {
        const View<const double> numbers(rows.data(), static_cast<Index>(rows.shape(0)),
                                         static_cast<Index>(rows.shape(1)));
        return unlocked([&] { return Features(numbers.eigen()); }).with_column_names(strings_of(columns));
    });
    module.def("sparse_features",
               [](Index cols, const Array<Node>& offsets, const Array<Node>& columns, const Array<double>& values) {
                   return Features(sparse_of(cols, offsets, columns, values));
               });
    module.def("attach", attached, nb::arg("graph"), nb::arg("rows"), nb::arg("row_names").none());
    module.def("read_features", [](nb::handle table, const Graph& graph) {
        const auto [whole, features] =
            unlocked([&, source = source_in(table, "the features")] { return parse_features(source, graph); });
        return nb::make_tuple(whole, features);
    });

    nb::class_<Labels>(module, "Labels").def(nb::init<>());
    module.def("read_labels", [](nb::handle table, const NodeNames& names, const nb::dict& keywords) {
        TableOptions options;
        std::string column;
        Keywords given(keywords);
        given.take("missing", options.missing).take("header", options.header).take("label_column", column);
        return parse_labels(source_in(table, "the labels"), names, given.finish(options), column).labels;
    });

    nb::class_<NodeTable>(module, "Table")
        .def("nodes", [](const NodeTable& self) { return self.nodes ? owning(*self.nodes) : nb::none(); })
        .def("columns",
             [](NodeTable& self) {
                 nb::dict columns;
                 for (Column& column : self.columns) {
                     std::visit(
                         [&]<class T>(std::vector<T>& values) {
                             if constexpr (std::same_as<T, std::string>) {
                                 columns[text(column.name)] = texts(values);
                             } else {
                                 columns[text(column.name)] =
                                     nb::ndarray<nb::numpy, T>(values.data(), {values.size()}, nb::find(self));
                             }
                         },
                         column.values);
                 }
                 return columns;
             })
        .def("write", [](const NodeTable& self, const Path& path, const Graph& graph) {
            unlocked([&] { write_results(path, graph, self); });
        });
    module.def("write_file",
               [](const Path& path, const nb::bytes& bytes) { write_file(path, {bytes.c_str(), bytes.size()}); });
}

}  // namespace
}  // namespace binding

NB_MODULE(_core, module) {
    using namespace binding;
    nb::register_exception_translator(translate);
    for (const auto bind :
         {bind_keywords, bind_graphs, bind_attributes, bind_embedding, bind_links, bind_nodes, bind_sets})
        bind(module);
}
