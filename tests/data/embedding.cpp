#include <meander/embed/embed.hpp>

#include "support/data.hpp"

TEST_CASE("autocovariance eigenvalues of real graphs") {
    for (const std::string name : {"blogcatalog", "airport"}) {
        check_values(embed(read_graph(data_file(name + "/edges.txt"))).values, name + "/expected/autocovariance-t3.txt",
                     1e-4);
    }
}
