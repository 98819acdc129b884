/// Finds three groups of three groups, and the time that a walk needs to see each.
#include <iostream>

#include <meander/community/hierarchy.hpp>
#include <meander/graph/planted.hpp>

int main() try {
    using namespace meander;
    const Communities found = communities(nested_blocks({3, 3, 20}, {0.004, 0.08, 0.6}).graph);
    for (const auto [parent, level, size, natural_scale] : found.tree) {
        std::cout << "level " << level << ": " << size << " nodes, natural scale " << natural_scale << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
