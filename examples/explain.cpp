/// Explains a classifier of one's own: which few molecules show how the rejected ones could be mended?
#include <algorithm>
#include <iostream>

#include <meander/core/distinct.hpp>
#include <meander/explain/explain.hpp>

namespace {

enum Element : std::uint8_t { carbon, oxygen, nitrogen };

/// Accepts a molecule in which an oxygen is bound to a nitrogen, and gives some hope to one that has both.
double probability(const meander::LabelledGraph& molecule) {
    for (const auto [u, v] : molecule.edges()) {
        if (molecule.label(u) * molecule.label(v) == oxygen * nitrogen) return 0.9;
    }
    return 0.1 * static_cast<double>(meander::distinct(molecule.labels()).size());
}

}  // namespace

int main() try {
    using namespace meander;
    Random random(1);
    std::vector<LabelledGraph> molecules;
    for (int count = 0; count < 50; ++count) {
        std::vector<Label> atoms{carbon, carbon, carbon, carbon, carbon, carbon};
        std::vector<NodePair> bonds{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}};
        for (Node atom = 6; atom < 10; ++atom) {
            atoms.push_back(random.below(3));
            bonds.push_back({random.below(atom), atom});
        }
        molecules.emplace_back(atoms, bonds);
    }
    const Explanation found =
        explain(molecules, probability, {.size = 3, .rounds = 4, .allow_move = ValenceRule(molecules)});
    std::cout << found.counterfactuals.size() << " molecules cover " << 100 * found.coverage << "% of "
              << found.inputs.size() << '\n';

    const LabelledGraph another({carbon, carbon, oxygen}, {{0, 1}, {1, 2}});
    const Recourse way = recourse(another, found.counterfactuals);
    std::cout << "after " << way.edits.size() << " edits, another has the probability "
              << probability(apply_edits(another, way.edits)) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
