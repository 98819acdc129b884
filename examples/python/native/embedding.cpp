#include <meander/embed/extend.hpp>
#include <meander/embed/model_file.hpp>
#include <meander/embed/pictures.hpp>
#include <meander/embed/recipe.hpp>
#include <meander/io/vectors.hpp>

#include "binding.hpp"

namespace binding {
namespace {

Matrix<float> matrix_of(const Array<float, 2>& array) {
    Workspace workspace(1);
    return converted<float>(view_of(array), workspace);
}

NeighborOptions neighbor_options(const nb::dict& keywords) {
    NeighborOptions options;
    Keywords given(keywords);
    given.take("nodes", options.nodes);
    return given.finish(options);
}

}  // namespace

void bind_embedding(nb::module_& module) {
    module.def("embed", [](const Graph& graph, const Labels& labels, const NodeNames& start_names,
                           const Array<float, 2>& start, const nb::dict& keywords) {
        EmbedRecipe recipe{.labels = labels, .start = {start_names, matrix_of(start)}};
        auto found =
            Keywords(keywords).run(std::move(recipe), [&](const auto& options) { return embed_by(graph, options); });
        const nb::object values = owning(found.embedding.values);
        return nb::make_tuple(owning(named_vectors(std::move(found.embedding)).vectors), values,
                              choices(found.choices.declared()));
    });
    module.def("extend", [](const NodeNames& names, const Array<float, 2>& vectors, const Graph& graph, int threads) {
        auto grown = unlocked([&] { return extend(NamedVectors<float>{names, matrix_of(vectors)}, graph, threads); });
        return nb::make_tuple(grown.names, owning(std::move(grown.vectors)));
    });
    module.def("read_embedding", [](const std::filesystem::path& path) {
        NamedVectors<float> read = unlocked([&] { return read_embedding(path); });
        return nb::make_tuple(read.names, owning(std::move(read.vectors)));
    });
    module.def("write_embedding",
               [](const std::filesystem::path& path, const NodeNames& names, const Array<float, 2>& vectors) {
                   unlocked([&] { write_embedding(path, names, matrix_of(vectors)); });
               });
    module.def("draw_embedding", [](const NodeNames& names, const Array<float, 2>& vectors, const Labels& labels) {
        return text(unlocked([&] { return to_svg(embedding_chart(layout(view_of(vectors)), names, labels)); }));
    });
    module.def("nearest_neighbors", [](const Array<float, 2>& vectors, const nb::dict& keywords) {
        const NeighborOptions options = neighbor_options(keywords);
        return owning(unlocked([&] { return nearest_neighbors(view_of(vectors), options); }, options.progress));
    });

    nb::class_<NamedIndex>(module, "Index")
        .def_prop_ro("names", [](const NamedIndex& self) { return self.names; })
        .def("stored", &stored<NamedIndex>)
        .def("__getstate__", &stored<NamedIndex>)
        .def("__setstate__",
             [](NamedIndex& self, const nb::bytes& model) {
                 new (&self) NamedIndex(parse_model<NamedIndex>(source_of(model, "the model")));
             })
        .def("neighbors",
             [](const NamedIndex& self, const nb::dict& keywords) {
                 const NeighborOptions options = neighbor_options(keywords);
                 return owning(unlocked([&] { return self.index.neighbors(options); }, options.progress));
             })
        .def(
            "search",
            [](const NamedIndex& self, const Array<float>& query, std::optional<Index> top) {
                return owning(self.index.search({query.data(), query.size()}, top.value_or(NeighborOptions().top)));
            },
            nb::arg("query"), nb::arg("top").none());
    module.def("build_index", [](const NodeNames& names, const Array<float, 2>& vectors, const nb::dict& keywords) {
        return Keywords(keywords).run(NeighborOptions(), [&](const auto& options) {
            return NamedIndex{names, NeighborIndex(view_of(vectors), options)};
        });
    });
    module.def("parse_index",
               [](const nb::bytes& model) { return parse_model<NamedIndex>(source_of(model, "the model")); });
}

}  // namespace binding
