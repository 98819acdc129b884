#include <meander/io/detail/npy.hpp>
#include <meander/io/table_format.hpp>
#include <meander/io/vectors.hpp>

#include "support/test.hpp"

TEMPLATE_TEST_CASE("every embedding format reads back exactly", "", float, double) {
    const TemporaryFolder folder;
    const Index dimensions = GENERATE(1, 3);
    const std::string name = GENERATE(as<std::string>{}, "e.tsv", "e.CSV", "e.npy", "e.txt", "e.emb");
    std::vector<std::string> names{"007", "7", "#tag", "\"q", "a,b;c", "=SUM(A1)", "\xc3\xa9", "node"};
    if (vector_format(name) != VectorFormat::word2vec) names.emplace_back(" two\twords ");
    Matrix<TestType> vectors(names.size(), dimensions);
    for (Index k = 0; k < vectors.size(); ++k) vectors.data()[k] = static_cast<TestType>(std::pow(-7.1, k - 12));
    write_embedding(folder / name, names, vectors);
    const NamedVectors<TestType> read = read_embedding<TestType>(folder / name);
    CHECK(read.names == NodeNames(names));
    CHECK((read.vectors == vectors));
}

TEST_CASE("a first node that is named like a column is still a node") {
    CHECK(parse_embedding({"f", "user,0.5,1\nann,1,2\n"}).names.size() == 2);
    CHECK(parse_embedding({"f", "user,0,1\nann,1,2\n"}).names.size() == 1);
}

TEST_CASE("names stay text in a spreadsheet") {
    std::string text;
    TableFormat(',').add_row(text, "=1+1", "@x", "-2", "a,b", -2.5);
    CHECK(text == "\"'=1+1\",\"'@x\",-2,\"a,b\",-2.5\n");
}

TEST_CASE("a failed write leaves the earlier file whole, and nothing else") {
    const TemporaryFolder folder;
    const Matrix<float> vectors = Matrix<float>::Ones(1, 2);
    write_embedding(folder / "e.txt", NodeNames({"a"}), vectors);
    CHECK_ERROR(InvalidInput, "'a b'", write_embedding(folder / "e.txt", NodeNames({"a b"}), vectors));
    OutputFile(folder / "e.txt").write("never committed");
    CHECK(read_source(folder / "e.txt").bytes == "1 2\na 1 1\n");
    CHECK(folder.file_count() == 1);
    CHECK_ERROR(FileError, "cannot write", OutputFile(folder / "missing/e.txt"));
    CHECK_ERROR(FileError, "cannot write", OutputFile(folder / "."));
    CHECK_ERROR(InvalidInput, ".npy", write_embedding(folder / "e.xlsx", NodeNames({"a"}), vectors));
}

TEST_CASE("damaged embeddings are refused") {
    const auto parse = [](const std::string& text) { return parse_embedding({"f", text}); };
    CHECK_ERROR(FileError, "declares 2 vectors, but holds 1", parse("2 2\na 1 2\n"));
    CHECK_ERROR(FileError, "line 3: expected a node and 2", parse("node,x,y\na,1,2\nb,1\n"));
    CHECK_ERROR(FileError, "two nodes are named 'a'", parse("a,1\na,2\n"));
    CHECK_ERROR(FileError, "must be the node", parse("5.899e-01 1\n-1.25e-01 2\n3.0001e+00 3\n"));
    CHECK_ERROR(FileError, "'nan'", parse("1 2\na 1 nan\n"));
    CHECK_ERROR(FileError, "declares a 2 x 2 matrix, but holds 1", parse(detail::npy_header<float>(2, 2) + "abcd"));
    CHECK_ERROR(FileError, "header", parse(detail::npy_header<float>(2, 2).substr(0, 40)));
}

TEST_CASE("a .npy file may be big-endian integers by columns") {
    const std::string header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n";
    const Matrix<double> matrix =
        detail::parse_npy<double>({"f", concat("\x93NUMPY\1", '\0', static_cast<char>(header.size()), '\0', header,
                                               std::string("\0\1\0\2\1\0\xff\xff", 8))});
    CHECK(std::vector(matrix.data(), matrix.data() + 4) == std::vector<double>{1, 256, 2, -1});
}

TEST_CASE("a .npy file may be in half precision") {
    std::string header = detail::npy_header<float>(2, 2);
    header.replace(header.find("f4") - 1, 3, "<f2");
    const Matrix<double> matrix = detail::parse_npy<double>({"f", header + std::string("\0\x3c\0\xc1\1\0\xff\x7b", 8)});
    CHECK(std::vector(matrix.data(), matrix.data() + 4) == std::vector<double>{1, -2.5, 0x1p-24, 65504});
    CHECK_ERROR(FileError, "inf", detail::parse_npy<double>({"f", header + std::string("\0\x7c\0\0\0\0\0\0", 8)}));
}
