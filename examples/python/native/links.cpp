#include <meander/link/model_file.hpp>
#include <meander/link/signs.hpp>

#include "binding.hpp"

namespace binding {
namespace {

Index top_of(const nb::dict& keywords) { return Keywords(keywords).finish(RecommendOptions()).top; }

}  // namespace

void bind_links(nb::module_& module) {
    nb::class_<LinkPredictor>(module, "LinkPredictor")
        .def("top",
             [](const LinkPredictor& self, const nb::dict& keywords) {
                 RankOptions request;
                 Keywords given(keywords);
                 given.take("nodes", request.nodes);
                 return owning(given.run(request, [&](const auto& options) { return self.top(options); }));
             })
        .def("score",
             [](const LinkPredictor& self, const Array<Node>& sources, const Array<Node>& targets, int threads) {
                 return owning(unlocked([&] { return self.score(pairs_of(sources, targets), threads); }));
             });
    module.def(
        "link_predictor",
        [](const Graph& graph, const Features& features, const std::optional<nb::bytes>& model,
           const nb::dict& keywords) {
            LinkOptions request;
            if (model) request.model = parse_model<LinkModel>(source_of(*model, "the model"));
            const LinkPrediction found = Keywords(keywords).run(
                request, [&](const auto& options) { return link_predictor(graph, features, options); });
            return nb::make_tuple(found.links, found.conflicts, choices(found.choices.declared()));
        },
        nb::arg("graph"), nb::arg("features"), nb::arg("model").none(), nb::arg("options"));
    module.def("train_links", [](const Graph& graph, const Features& features, const nb::dict& keywords) {
        return stored(Keywords(keywords).run(
            LinkOptions(), [&](const auto& options) { return train_links(graph, features, options).model; }));
    });
    module.def("predict_signs", [](const Graph& graph, const Array<Node>& sources, const Array<Node>& targets,
                                   const nb::dict& keywords) {
        return owning(Keywords(keywords).run(SignOptions(), [&](const auto& options) {
            return predict_signs(graph, pairs_of(sources, targets), options).positive;
        }));
    });

    nb::class_<Recommender>(module, "Recommender")
        .def_prop_ro("names", [](const Recommender& self) { return self.names(); })
        .def("stored", [](const Recommender& self) { return stored(self.model()); })
        .def("__getstate__", [](const Recommender& self) { return stored(self.model()); })
        .def("__setstate__",
             [](Recommender& self, const nb::bytes& model) {
                 new (&self) Recommender(parse_model<RecommenderModel>(source_of(model, "the model")));
             })
        .def("user", [](const Recommender& self, nb::handle id) { return self.user(bytes_of(id)); })
        .def("item", [](const Recommender& self, nb::handle id) { return self.item(bytes_of(id)); })
        .def("top",
             [](const Recommender& self, const nb::dict& keywords) {
                 RecommendOptions request;
                 Keywords given(keywords);
                 given.take("users", request.users);
                 return owning(given.run(request, [&](const auto& options) { return self.top(options); }));
             })
        .def("for_items", [](const Recommender& self, const std::vector<Node>& items,
                             const nb::dict& keywords) { return owning(self.for_items(items, top_of(keywords))); })
        .def("similar_to", [](const Recommender& self, Node item, const nb::dict& keywords) {
            return owning(self.similar_to(item, top_of(keywords)));
        });
    module.def("train_recommender", [](const Graph& ratings, const nb::dict& keywords) {
        return Keywords(keywords).run(RecommenderOptions(), [&](const auto& options) {
            return Recommender(train_recommender(ratings, options).model);
        });
    });
    module.def("parse_recommender", [](const nb::bytes& model) {
        return Recommender(parse_model<RecommenderModel>(source_of(model, "the model")));
    });
}

}  // namespace binding
