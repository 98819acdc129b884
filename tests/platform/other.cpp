#include "shared.hpp"

meander::Embedding<float> embed_elsewhere(const meander::Graph& graph, const meander::EmbedOptions& options) {
    return meander::embed(graph, options);
}

void shrink_elsewhere(meander::Embedding<float>& embedding) {
    embedding.vectors.resize(1, 1);
    embedding.values.resize(1);
}
