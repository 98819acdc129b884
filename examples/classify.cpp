/// Gives each document a topic from one example of each, through the graph of documents and words.
#include <iostream>

#include <meander/classify/classify.hpp>
#include <meander/graph/text.hpp>

int main() try {
    using namespace meander;
    const std::vector<std::string> documents{"cats purr",       "stocks fall", "cats chase mice",
                                             "stocks or bonds", "mice hide",   "bonds pay"};
    const auto [graph, features] = text_graph(documents);
    Labels labels{.classes = std::vector<std::string>{"animals", "money"},
                  .of_node = std::vector<std::vector<Node>>(graph.size())};
    labels.of_node[0] = {0};
    labels.of_node[1] = {1};

    const Classification result = classify(graph, features, labels);
    for (std::size_t d = 0; d < documents.size(); ++d)
        std::cout << documents[d] << ": " << labels.classes[result.labels[d]] << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
