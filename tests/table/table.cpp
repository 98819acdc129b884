#include <meander/features/detail/scaling.hpp>
#include <meander/features/prepare.hpp>
#include <meander/features/read_features.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/table.hpp>

#include "support/graphs.hpp"
#include "support/reading.hpp"

namespace {

using Texts = std::vector<std::string>;

double cell(const Features& features, Node row, std::string_view column) {
    return features.matrix()->coeff(row, features.column_names().at(column));
}

Features features_of(const std::string& text) { return parse_features({"f", text}, path_graph(3)).features; }

}  // namespace

TEST_CASE("a table in memory gives the graph that its file gives, in any order of the columns") {
    Random random(GENERATE(1, 2, 3, 4, 5, 6));
    const Texts names{"id", "source", "target", "weight", "timestamp"};
    std::vector<std::vector<Index>> cells(names.size());
    for (Index row = 0; row < 200; ++row) {
        const auto draw = [&](Index bound) { return static_cast<Index>(random.below(bound)); };
        const std::array values{row, draw(20), 20 + draw(20), 1 + draw(9), 1'600'000'000 + draw(100'000)};
        for (std::size_t j = 0; j < names.size(); ++j) cells[j].push_back(values.at(j));
    }
    std::vector<Index> order{0, 1, 2, 3, 4};
    for (Index j = 1; j < 5; ++j) std::swap(order[j], order[random.below(j + 1)]);
    std::vector<TableColumn> columns;
    for (const Index j : order) columns.emplace_back(names[j], cells[j]);
    std::string text;
    for (Index row = -1; row < 200; ++row) {
        for (const Index j : order)
            text += (row < 0 ? names[j] : std::to_string(cells[j][row])) + (j == order[4] ? '\n' : ',');
    }
    GraphBuilder plain;
    for (Index row = 0; row < 200; ++row)
        plain.add_edge(cells[1][row], cells[2][row], static_cast<double>(cells[3][row]));

    for (const Graph& graph : {read_graph(Table(columns)), parse(text)}) {
        CHECK(same_graph(graph, plain.build()));
        REQUIRE(graph.has_timestamps());
        CHECK(std::ranges::is_permutation(graph.records()->timestamps,
                                          std::vector<double>(cells[4].begin(), cells[4].end())));
    }
}

TEST_CASE("a column of ids wins over the row numbers that a sorted frame keeps") {
    for (const char* text :
         {",id,x\n2,0,5\n0,1,6\n1,2,7\n", ",x,account_id\n1,6,1\n0,5,0\n2,7,2\n", ",id,x\n1,2,7\n2,1,6\n0,0,5\n"}) {
        CAPTURE(text);
        const Features features = features_of(text);
        REQUIRE(features.width() == 1);
        for (Node u = 0; u < 3; ++u) CHECK(cell(features, u, "x") == 5 + u);
    }
}

TEST_CASE("source and target are a header above ids that are made of a header's words") {
    CHECK(edges_of("source,target\nauthor0,paper1\nauthor0,paper2\n") == "author0-paper1:1 author0-paper2:1 ");
    CHECK(parse("source1,target1\nsource2,target1\n").edge_count() == 2);
}

TEST_CASE("times and types may stand before the nodes") {
    CHECK(parse("date,payer,payee\n2024-01-05,a,b\n2024-01-01,b,c\n").has_timestamps());
    CHECK(parse("relation,source,target\nlikes,a,b\nknows,b,c\n").has_edge_types());
    CHECK(parse_graph({"f", "source,target,date\na,b,2024-01-05\nb,c,\n"}).untimed_rows == 1);
}

TEST_CASE("columns whose names do not settle their roles are asked for") {
    const std::string text = "id,alpha,beta,gamma\n1,a,b,c\n2,b,c,a\n3,c,a,b\n4,a,c,b\n";
    CHECK_ERROR(FileError, "source_column", parse(text));
    CHECK_ERROR(FileError, "source_column", read_graph(parse_table({"f", text})));

    CHECK(parse(text, {.unweighted = true, .source_column = "alpha", .target_column = "beta"}).size() == 3);
}

TEST_CASE("ids keep their type, and missing or inexact ones are refused") {
    const auto graph_of = [](const auto& sources, const auto& targets) {
        return read_graph(Table({{"source", sources}, {"target", targets}}));
    };
    CHECK(graph_of(std::vector{4.0, 5.0}, std::vector{5, 6}).names().integer(0) == 4);
    CHECK_FALSE(graph_of(Texts{"4", "5"}, Texts{"5", "6"}).names().is_integer(0));
    CHECK_THROWS_AS(graph_of(std::vector<double>{4, NAN}, std::vector{5, 6}), FileError);
    CHECK_THROWS_AS(graph_of(std::vector{9e17, 5.0}, std::vector{5, 6}), FileError);
    CHECK_THROWS_AS(graph_of(std::vector{2e7F, 5.0F}, std::vector{5, 6}), FileError);
    CHECK(parse("4.0 5\n5 4\n5 6\n").size() == 3);
    CHECK_ERROR(FileError, "too large", parse("1.23457E+11 5\n5 6\n"));
    CHECK_ERROR(FileError, "literal_ids", parse("1 2\n2 NULL\n"));
    CHECK(parse("1 2\n2 NULL\n", {.literal_ids = true}).size() == 3);
    CHECK_ERROR(FileError, "matches no node", parse_labels({"f", "x a\ny b\n"}, path_graph(3).names()));
}

TEST_CASE("features are read as people save them") {
    const Features saved = features_of(
        "price,smoker,tags,day,node\n\"1,200.50\",yes,a|b,14/03/2021,2\n7,no,b,01/02/2021,0\n9,former,c|a,,1\n");
    CHECK(cell(saved, 2, "price") == 1200.5);
    CHECK(cell(saved, 1, "smoker=former") == 1);
    CHECK(cell(saved, 2, "tags=a") + cell(saved, 2, "tags=b") + cell(saved, 2, "tags=c") == 2);
    CHECK(cell(saved, 2, "day") - cell(saved, 0, "day") == 41);
    CHECK(cell(saved, 1, "day=") == 1);
    CHECK(features_of("node,x\n0,1\n1,2\n2,4\nTotal,7\n").size() == 3);
    // Either could be the day.
    CHECK_THROWS_AS(features_of("node,day\n0,01/02/2021\n1,03/04/2021\n2,05/06/2021\n"), FileError);
}

TEST_CASE("a blank gets the median of the training rows, whatever the rows beside it") {
    const auto scaling = detail::FeatureScaling::by_rank(features_of("node,x\n0,1\n1,5\n2,9\n"));
    for (const char* text : {"node,x\n0,\n1,100\n2,300\n", "node,x\n0,NULL\n1,-7\n2,\n"})
        CHECK(scaling.arranged(features_of(text)).matrix()->coeff(0, 0) == 5);
}
