#include <meander/core/random.hpp>

#include "support/test.hpp"

TEST_CASE("an alias table draws in proportion to the weights") {
    const std::vector<double> weights{0, 1, 2, 0, 7, 10};
    const detail::AliasTable table(weights);
    Random random(1);
    std::vector<double> counts(weights.size());
    for (int draw = 0; draw < 200'000; ++draw) counts[table(random)] += 1e-4;
    for (std::size_t k = 0; k < weights.size(); ++k) CHECK_NEAR(counts[k], weights[k], 0.04 * std::sqrt(weights[k]));
    CHECK_ERROR(InvalidInput, "sum to 0", detail::AliasTable(std::vector<double>(3)));
}

TEST_CASE("seeds and streams give unrelated numbers") {
    CHECK(Random(1, 2).bits() == Random(1, 2).bits());
    CHECK(Random(1, 2).bits() != Random(2, 1).bits());
    double sum = 0;
    double lagged = 0;
    for (Index stream = 0; stream < 10'000; ++stream) {
        sum += std::pow(Random(0, stream).normal(), 2);
        lagged += Random(0, stream).normal() * Random(0, stream + 1).normal();
    }
    CHECK_NEAR(sum / 10'000, 1, 0.05);
    CHECK_NEAR(lagged / 10'000, 0, 0.04);
}
