/// Shares matrices with other.cpp, which is compiled with other flags, and gives the library bad input.
#include <cstdlib>
#include <iostream>

#include "shared.hpp"

namespace {

void check(bool holds, const char* what) {
    if (!holds) throw meander::Error(what);
}

bool refuses(meander::FunctionRef<void()> action) {
    try {
        action();
    } catch (const meander::InvalidInput&) {
        return true;
    }
    return false;
}

}  // namespace

int main() try {
    const meander::Graph graph = meander::block_model({.nodes = 400, .edges = 3000, .blocks = 4}).graph;
    for (const meander::EmbedOptions& options :
         {meander::EmbedOptions{.dimensions = 24}, {.dimensions = 3, .time = 3}}) {
        meander::Embedding<float> theirs = embed_elsewhere(graph, options);
        meander::Embedding<float> ours = meander::embed(graph, options);
        const float difference =
            (ours.vectors * ours.vectors.row(0).transpose() - theirs.vectors * theirs.vectors.row(0).transpose())
                .cwiseAbs()
                .maxCoeff();
        check(difference < 0.01 && ours.vectors.norm() > 1, "the two files' embeddings differ");
        theirs.vectors.resize(1, 1);
        shrink_elsewhere(ours);
    }
    // From text, so that the compiler cannot know them.
    for (const double bad : {std::strtod("nan", nullptr), std::strtod("inf", nullptr)}) {
        const meander::EdgeList edges{.pairs = {{0, 1}}, .weights = {bad}};
        check(refuses([&] { meander::Graph(meander::NodeNames::numbered(2), edges); }), "a bad weight was taken");
        const meander::Matrix<double> rows = meander::Matrix<double>::Constant(2, 2, bad);
        check(refuses([&] { static_cast<void>(meander::Features(rows)); }), "a bad feature was taken");
        const meander::Matrix<float> start = meander::Matrix<float>::Constant(400, 2, static_cast<float>(bad));
        check(refuses([&] { static_cast<void>(meander::embed(graph, {.dimensions = 2, .start = start})); }),
              "a bad vector was taken");
    }
    std::cout << "passed with registers of " << meander::detail::register_bytes() << " bytes\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
