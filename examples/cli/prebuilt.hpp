/// The slowest templates to compile are built once, in prebuilt.cpp, rather than in each command that uses them.
#pragma once

#include <meander/linalg/eigensolver.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander::detail {

extern template Eigenpairs<float> solve<float>(Eigenproblem&);
extern template void RowSchedule::multiply<float>(ConstView<float>, View<float>, std::span<const double>,
                                                  Workspace&) const;
extern template void RowSchedule::multiply<double>(ConstView<double>, View<double>, std::span<const double>,
                                                   Workspace&) const;

}  // namespace meander::detail
