#include <meander/features/detail/arrange.hpp>
#include <meander/features/read_features.hpp>
#include <meander/graph/families.hpp>
#include <meander/io/detail/npy.hpp>
#include <meander/io/detail/safetensors.hpp>

#include "support/graphs.hpp"

TEST_CASE("features are the same in every format, and are matched to the nodes") {
    const Matrix<float> expected{{1, 0}, {0, -2.5F}, {0, 0}};
    const std::string npy =
        detail::npy_header<float>(3, 2) + std::string(reinterpret_cast<const char*>(expected.data()), 24);
    const std::string market = "%%MatrixMarket matrix coordinate real general\n3 2 2\n1 1 1\n2 2 -2.5\n";
    const Graph from_zero = path_graph(2);
    for (const std::string& bytes :
         {npy, market, std::string("a,b,node\n1,0,0\n0,-2.5,1\n0,0,2\n"), std::string(",0,1\n0,1,0\n1,0,-2.5\n2,0,0\n"),
          std::string("id;age;size\n2;0;0\n1;0;-2,5\n0;1;0\n"), std::string("0 1 0\n1 0 -2.5\n2 0 0\n")}) {
        const auto [graph, features] = parse_features({"f", bytes}, from_zero);
        CHECK(graph.size() == 3);
        CHECK((features.matrix()->toDense().cast<float>() == expected));
    }
    const Graph from_one(NodeNames({"1", "3"}), EdgeList{{{0, 1}}});
    CHECK(parse_features({"f", npy}, from_one).graph.names() == NodeNames::numbered(3, 1));
    CHECK(parse_features({"f", npy}, from_one).graph.weight(0, 2) == 1);

    CHECK_ERROR(FileError, "has 3 rows, so none is for the node '3' of a graph with 5",
                parse_features({"f", market}, path_graph(5)));
    CHECK_ERROR(FileError, "none for the node '1'", parse_features({"f", "0,1,2\n7,1,2\n"}, from_zero));
    CHECK_ERROR(FileError, "line 2: the value 'NaN'", parse_features({"f", "0,1,2\n1,NaN,2\n"}, from_zero));
    CHECK_ERROR(InvalidInput, "(0, 0) of the features is nan", Features(Matrix<double>::Constant(1, 1, NAN)));
}

TEST_CASE("feature columns are arranged by their names") {
    const auto read = [](const std::string& text) { return parse_features({"f", text}, path_graph(2)).features; };
    const Features learned = read("node,age,size,cost\n0,1,2,3\n1,4,0,6\n");
    for (const char* text : {"cost,node,age,size\n6,1,4,0\n3,0,1,2\n", ",node,size,cost,age\n0,0,2,3,1\n1,1,0,6,4\n",
                             "0,1,2,3\n1,4,0,6\n", "node,age,age,\n0,1,2,3\n1,4,0,6\n"})
        CHECK((detail::arranged(read(text), learned.column_names(), {}).matrix()->toDense() ==
               learned.matrix()->toDense()));
    CHECK_ERROR(InvalidInput, "takes the feature 'age'",
                detail::arranged(read("node,a,b,c\n0,1,2,3\n1,4,0,6\n"), learned.column_names(), {}));
    CHECK_ERROR(InvalidInput, "takes the feature 'cost'",
                detail::arranged(read("node,age,size,mass\n0,1,2,3\n1,4,0,6\n"), learned.column_names(), {}));
    CHECK_ERROR(InvalidInput, "not trained with the feature 'cost'",
                detail::arranged(learned, read("node,size,age\n0,1,2\n1,4,0\n").column_names(), {}));
}

TEST_CASE("safetensors read back, and damaged ones are refused") {
    const detail::TensorFile file{.metadata = {{"key", "va\"lue"}},
                                  .tensors = {{"a", detail::Tensor::of({1, 3}, std::array{1.0F, 2.0F, 0.5F}.data())},
                                              {"b", detail::Tensor::of({1}, std::array{0.1}.data())},
                                              {"c", detail::Tensor::of({1}, std::array{std::uint64_t{0} - 1}.data())}}};
    const std::string bytes = detail::to_safetensors(file);
    const detail::TensorFile read = detail::parse_safetensors({"f", bytes});
    CHECK(read.metadata == file.metadata);
    for (const auto& [name, tensor] : file.tensors) {
        CHECK(read.tensors.at(name).shape == tensor.shape);
        CHECK(read.tensors.at(name).type == tensor.type);
        CHECK(read.tensors.at(name).bytes == tensor.bytes);
    }
    for (std::size_t size = 0; size < bytes.size(); ++size)
        CHECK_THROWS_AS(detail::parse_safetensors({"f", bytes.substr(0, size)}), FileError);
}

TEST_CASE("the graph's names settle a header of numbers, and which column is pandas' index") {
    const Graph graph = path_graph(9);
    const auto read = [&](std::string text, bool indexed) {
        for (int row = 0; row < 9; ++row)
            text += concat('\n', indexed ? concat(row, ',') : "", 8 - row, ',', row, ",0");
        return Eigen::MatrixXd(parse_features({"f", text}, graph).features.matrix()->toDense());
    };
    CHECK((read(",account,a,b", true) == read("node,a,b", false)));
    const Graph pair(NodeNames({"ann", "bob"}), EdgeList{{{0, 1}}});
    const auto nodes_under = [&](const std::string& first) {
        return parse_features({"f", first + "\nann,5,1,2\nbob,0.5,1,2\n"}, pair).graph.size();
    };
    CHECK(nodes_under("name,400,410,425") == 2);
    CHECK(nodes_under("account,2019,2020,2021") == 2);
    CHECK(nodes_under("cy,1,7,2") == 3);
}

TEST_CASE("a spreadsheet's columns become numbers, and a model copes with other categories") {
    const Graph graph(NodeNames({"a", "b", "c"}), EdgeList{{{0, 1}, {1, 2}}});
    const auto read = [&](const char* text) { return parse_features({"f", text}, graph).features; };
    const Features typed = read(
        "account,amount,verified,joined,country\na,5,TRUE,1970-01-03,DE\nb,,false,1970-01-01 "
        "12:00,FR\nc,7,true,1971/01/01,DE\n");
    CHECK(typed.column_names() == NodeNames({"amount", "amount=", "verified", "joined", "country=DE", "country=FR"}));
    Eigen::MatrixXd expected(3, 6);
    expected << 5, 0, 1, 2, 1, 0, 7, 1, 0, 0.5, 0, 1, 7, 0, 1, 365, 1, 0;
    CHECK(typed.matrix()->toDense() == expected);

    const Features later = read("account,country,amount,verified,joined\na,FR,1,0,2\nb,PE,2,1,2\nc,PE,3,1,2\n");
    expected << 1, 0, 0, 2, 0, 1, 2, 0, 1, 2, 0, 0, 3, 0, 1, 2, 0, 0;
    CHECK(detail::arranged(later, typed.column_names(), {}).matrix()->toDense() == expected);
    CHECK(read("account;amount;country\na;1,5;DE\nb;2;FR\nc;;FR\n").values(0)[0] == 1.5);
    CHECK(read("account\tx\ty\na\t1\t\nb\t2\t3\nc\t\t\n").width() == 4);
    CHECK_ERROR(FileError, "line 4", read("account,x,y\na,1,2\nb,2,3\nc,4"));
    CHECK_ERROR(FileError, "settles", read("account,joined\na,14/03/2021\nb,11/25/2020\nc,30/01/2022\n"));
    CHECK_ERROR(FileError, "line 3", read("account,amount\na,5\nb,1O\nc,7\n"));
}
