#include <meander/link/model_file.hpp>
#include <meander/link/signs.hpp>

#include "binding.hpp"

namespace binding {
namespace {

LinkOptions link_options(const std::optional<nb::bytes>& model, const nb::dict& keywords) {
    LinkOptions options;
    if (model) options.model = parse_model<LinkModel>(source_of(*model, "the model"));
    Keywords given(keywords);
    given.take("variant", options.gelato.variant).take("patience", options.gelato.patience);
    return given.finish(options);
}

RecommendOptions recommend_options(const nb::dict& keywords) {
    RecommendOptions options;
    Keywords given(keywords);
    given.take("top", options.top).take("users", options.users);
    return given.finish(options);
}

}  // namespace

void bind_links(nb::module_& module) {
    nb::class_<LinkPredictor>(module, "LinkPredictor")
        .def("top",
             [](const LinkPredictor& self, const nb::dict& keywords) {
                 RankOptions request;
                 Keywords given(keywords);
                 given.take("top", request.top).take("per_node", request.per_node).take("nodes", request.nodes);
                 return owning(unlocked([&, options = given.finish(request)] { return self.top(options); }));
             })
        .def("score",
             [](const LinkPredictor& self, const Array<Node>& sources, const Array<Node>& targets, int threads) {
                 return owning(unlocked([&] { return self.score(pairs_of(sources, targets), threads); }));
             });
    module.def(
        "link_predictor",
        [](const Graph& graph, const Features& features, const std::optional<nb::bytes>& model,
           const nb::dict& keywords) {
            const LinkPrediction found = unlocked(
                [&, options = link_options(model, keywords)] { return link_predictor(graph, features, options); });
            return nb::make_tuple(found.links, found.conflicts, choices(found.choices));
        },
        nb::arg("graph"), nb::arg("features"), nb::arg("model").none(), nb::arg("options"));
    module.def("train_links", [](const Graph& graph, const Features& features, const nb::dict& keywords) {
        return stored(unlocked(
            [&, options = link_options({}, keywords)] { return train_links(graph, features, options).model; }));
    });
    module.def("predict_signs", [](const Graph& graph, const Array<Node>& sources, const Array<Node>& targets,
                                   const nb::dict& keywords) {
        const SignOptions options = Keywords(keywords).finish(SignOptions());
        return owning(unlocked([&] { return predict_signs(graph, pairs_of(sources, targets), options).positive; }));
    });

    nb::class_<Recommender>(module, "Recommender")
        .def_prop_ro("names", [](const Recommender& self) { return self.names(); })
        .def("stored", [](const Recommender& self) { return stored(self.model()); })
        .def("user", [](const Recommender& self, nb::handle id) { return self.user(bytes_of(id)); })
        .def("item", [](const Recommender& self, nb::handle id) { return self.item(bytes_of(id)); })
        .def("top",
             [](const Recommender& self, const nb::dict& keywords) {
                 return owning(unlocked([&, options = recommend_options(keywords)] { return self.top(options); }));
             })
        .def("for_items",
             [](const Recommender& self, const std::vector<Node>& items, const nb::dict& keywords) {
                 return owning(self.for_items(items, recommend_options(keywords).top));
             })
        .def("similar_to", [](const Recommender& self, Node item, const nb::dict& keywords) {
            return owning(self.similar_to(item, recommend_options(keywords).top));
        });
    module.def("train_recommender", [](const Graph& ratings, const nb::dict& keywords) {
        const RecommenderOptions options = Keywords(keywords).finish(RecommenderOptions());
        return unlocked([&] { return Recommender(train_recommender(ratings, options).model); });
    });
    module.def("parse_recommender", [](const nb::bytes& model) {
        return Recommender(parse_model<RecommenderModel>(source_of(model, "the model")));
    });
}

}  // namespace binding
