/// What nodes have: features, labels and types.
#include <meander/features/read_features.hpp>
#include <meander/io/labels.hpp>

#include "binding.hpp"

namespace binding {
namespace {

Features sparse_features(Index cols, const Array<Node>& offsets, const Array<Node>& columns,
                         const Array<double>& values) {
    return {sparse_of(cols, offsets, columns, values)};
}

nb::tuple state_of(const Features& features) {
    const SparseMatrix& rows = *features.matrix();
    const auto copy = [](const auto* first, Index count) { return owning(std::vector(first, first + count)); };
    nb::list rare;
    for (const auto& [row, category] : features.rare_categories()) rare.append(nb::make_tuple(row, text(category)));
    return nb::make_tuple(rows.cols(), copy(rows.outerIndexPtr(), rows.rows() + 1),
                          copy(rows.innerIndexPtr(), rows.nonZeros()), copy(rows.valuePtr(), rows.nonZeros()),
                          features.column_names(), rare);
}

void restore(Features& self, const nb::tuple& state) {
    Features::RareCategories rare;
    for (const nb::handle each : state[5]) rare.emplace_back(nb::cast<Node>(each[0]), bytes_of(each[1]));
    const Features plain = sparse_features(nb::cast<Index>(state[0]), nb::cast<Array<Node>>(state[1]),
                                           nb::cast<Array<Node>>(state[2]), nb::cast<Array<double>>(state[3]));
    new (&self) Features(plain.with_column_names(nb::cast<NodeNames>(state[4])).with_rare_categories(std::move(rare)));
}

}  // namespace

void bind_attributes(nb::module_& module) {
    nb::class_<Features>(module, "Features")
        .def(nb::init<>())
        .def("__getstate__", state_of)
        .def("__setstate__", restore);
    module.def("dense_features", [](const Array<double, 2>& rows) {
        const View<const double> numbers(rows.data(), static_cast<Index>(rows.shape(0)),
                                         static_cast<Index>(rows.shape(1)));
        return unlocked([&] { return Features(numbers.eigen()); });
    });
    module.def("sparse_features", sparse_features);

    nb::class_<FeatureRows>(module, "FeatureRows")
        .def(
            "__init__",
            [](FeatureRows* self, const Features& features, const std::optional<NodeNames>& ids) {
                new (self) FeatureRows{.features = features, .ids = ids};
            },
            nb::arg("features"), nb::arg("ids").none())
        .def_prop_ro("width", [](const FeatureRows& self) { return self.features.width(); })
        .def_prop_ro("remark", [](const FeatureRows& self) { return text(self.remark); });
    module.def("read_feature_rows", [](nb::handle table, const NodeNames& nodes, const nb::dict& keywords) {
        const TableOptions options = Keywords(keywords).finish(TableOptions());
        return unlocked(
            [&, source = source_in(table, "the features")] { return parse_feature_rows(source, nodes, options); });
    });
    module.def("attach", [](const Graph& graph, const std::vector<FeatureRows>& parts) {
        const auto [whole, features] = unlocked([&] { return attach_features(graph, parts); });
        return nb::make_tuple(whole, features);
    });

    nb::class_<Labels>(module, "Labels").def(nb::init<>());
    module.def("read_labels", [](nb::handle table, const NodeNames& names, const nb::dict& keywords) {
        TableOptions options;
        std::string column;
        Keywords given(keywords);
        given.take("missing", options.missing).take("label_column", column);
        const LabelFile file = parse_labels(source_in(table, "the labels"), names, given.finish(options), column);
        return nb::make_tuple(file.labels, file.labels.labelled_nodes().size(), file.unmatched_rows);
    });
    module.def("read_node_types", [](nb::handle table, const Graph& graph) {
        return parse_node_types(source_in(table, "the node types"), graph);
    });
}

}  // namespace binding
