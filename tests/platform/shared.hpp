#pragma once

#include <meander/embed/embed.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/graph/features.hpp>

meander::Embedding<float> embed_elsewhere(const meander::Graph& graph, const meander::EmbedOptions& options);
void shrink_elsewhere(meander::Embedding<float>& embedding);
