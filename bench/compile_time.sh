#!/usr/bin/env bash
# The seconds to compile a program that embeds, beside one that calls Spectra. Arguments go to the compiler.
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
ours='meander::Matrix<double> vectors(const Eigen::SparseMatrix<double>& adjacency) {
    return meander::embed(adjacency, {.dimensions = 8}).vectors;
}'

compile() { "${CXX:-c++}" -std=c++20 -O2 -I"$root/include" -isystem /usr/include/eigen3 "$@" -x c++ -c - -o /dev/null; }
TIMEFORMAT='%1R s  Spectra'
time compile "$@" <<<"$spectra"
for header in embed/embed.hpp meander.hpp; do
    TIMEFORMAT="%1R s  <meander/$header>"
    time compile "$@" -include "meander/$header" <<<"$ours"
done
