#!/usr/bin/env bash
# The seconds to compile a program that reads, embeds, finds communities and predicts links, beside one that calls
# Spectra. Arguments go to the compiler.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

spectra='#include <Spectra/MatOp/SparseSymMatProd.h>
#include <Spectra/SymEigsSolver.h>
Eigen::MatrixXd vectors(const Eigen::SparseMatrix<double>& adjacency) {
    Spectra::SparseSymMatProd<double> product(adjacency);
    Spectra::SymEigsSolver<decltype(product)> solver(product, 8, 17);
    solver.init();
    solver.compute(Spectra::SortRule::LargestAlge);
    return solver.eigenvectors();
}'
embeds='meander::Matrix<double> vectors(const Eigen::SparseMatrix<double>& adjacency) {
    return meander::embed(adjacency, {.dimensions = 8}).vectors;
}'
tasks='long sizes(const char* path) {
    const meander::Graph graph = meander::read_graph(path);
    return meander::embed(graph).vectors.rows() + meander::communities(graph).count +
           std::ssize(meander::link_predictor(graph).links.top());
}'

compile() { "${CXX:-c++}" -std=c++20 -O2 -I"$root/include" -isystem /usr/include/eigen3 "$@" -x c++ -c - -o /dev/null; }
measure() {
    TIMEFORMAT="%1R s  $1"
    time compile "${@:3}" <<<"$2"
}
own=(-include meander/io/read_graph.hpp -include meander/embed/embed.hpp -include meander/community/hierarchy.hpp
    -include meander/link/predict.hpp)
measure Spectra "$spectra" "$@"
measure "embedding alone, header-only" "$embeds" -include meander/embed/embed.hpp "$@"
measure "four tasks, header-only" "$tasks" -include meander/meander.hpp "$@"
measure "four tasks, meander::compiled" "$tasks" -DMEANDER_COMPILED -include meander/meander.hpp "$@"
measure "the same with their own headers" "$tasks" -DMEANDER_COMPILED "${own[@]}" "$@"
