#include "prebuilt.hpp"

namespace meander::detail {

template Eigenpairs<float> solve<float>(Eigenproblem&);
template void RowSchedule::multiply<float>(ConstView<float>, View<float>, std::span<const double>, Workspace&) const;
template void RowSchedule::multiply<double>(ConstView<double>, View<double>, std::span<const double>, Workspace&) const;

}  // namespace meander::detail
