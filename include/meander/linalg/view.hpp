/// Dense blocks. They are row-major throughout, so that the numbers of one node are adjacent.
#pragma once

#include <cmath>
#include <concepts>
#include <string_view>
#include <type_traits>

#include <Eigen/Core>

#include <meander/core/detail/finite.hpp>
#include <meander/core/detail/memory.hpp>
#include <meander/core/error.hpp>
#include <meander/core/types.hpp>
#include <meander/core/workspace.hpp>

namespace meander {

/// Eigen's aligned storage follows -march, so one file of a program could not free what another has allocated.
template <Real Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

template <Real Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1, Eigen::DontAlign>;

/// A borrowed window on row-major numbers. Unlike Eigen::Ref it never copies, and it costs little to compile.
template <class T>
    requires Real<std::remove_const_t<T>>
class View {
    using Scalar = std::remove_const_t<T>;
    using Plain = Matrix<Scalar>;
    using Aligned = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    using Owner = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;

public:
    View() = default;
    View(T* data, Index rows, Index cols, Index stride) : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
    View(T* data, Index rows, Index cols) : View(data, rows, cols, cols) {}
    View(Owner& matrix) : View(matrix.data(), matrix.rows(), matrix.cols()) {}
    View(std::conditional_t<std::is_const_v<T>, const Aligned, Aligned>& matrix)
        : View(matrix.data(), matrix.rows(), matrix.cols()) {}

    template <class Mutable>
        requires std::same_as<const Mutable, T>
    View(View<Mutable> other) : View(other.row(0), other.rows(), other.cols(), other.stride()) {}

    [[nodiscard]] Index rows() const { return rows_; }
    [[nodiscard]] Index cols() const { return cols_; }
    [[nodiscard]] Index stride() const { return stride_; }
    [[nodiscard]] T* row(Index i) const { return data_ + i * stride_; }
    T& operator()(Index i, Index j) const { return row(i)[j]; }

    [[nodiscard]] View middle_rows(Index first, Index count) const { return {row(first), count, cols_, stride_}; }
    [[nodiscard]] View middle_cols(Index first, Index count) const {
        return {rows_ > 0 ? data_ + first : data_, rows_, count, stride_};
    }
    [[nodiscard]] View left_cols(Index count) const { return middle_cols(0, count); }

    /// The same numbers for Eigen expressions.
    [[nodiscard]] Eigen::Map<Owner, 0, Eigen::OuterStride<>> eigen() const {
        return {data_, rows_, cols_, Eigen::OuterStride<>(stride_)};
    }

private:
    T* data_ = nullptr;
    Index rows_ = 0;
    Index cols_ = 0;
    Index stride_ = 0;
};

/// An input parameter. It takes its scalar from the other parameters, so that views and matrices convert to it.
template <Real Scalar>
using ConstView = View<const std::type_identity_t<Scalar>>;

template <Real Scalar, int Options>
[[nodiscard]] View<Scalar> view(Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Options>& matrix) {
    return matrix;
}

template <Real Scalar, int Options>
[[nodiscard]] View<const Scalar> view(const Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Options>& matrix) {
    return matrix;
}

namespace detail {

/// Throws InvalidInput, naming an entry, unless all are finite.
template <class T>
void require_finite(View<T> block, std::string_view what) {
    for (Index i = 0; i < block.rows(); ++i) {
        for (Index j = 0; j < block.cols(); ++j) {
            if (!detail::is_finite(block(i, j)))
                throw InvalidInput(concat("entry (", i, ", ", j, ") of ", what, " is ", block(i, j)));
        }
    }
}

/// An uninitialised block on loan from a workspace.
template <Real Scalar>
class Scratch : public View<Scalar> {
public:
    Scratch(Workspace& workspace, Index rows, Index cols) : loan_(workspace.borrow<Scalar>(rows * cols)) {
        View<Scalar>::operator=({loan_.get(), rows, cols});
    }

private:
    Workspace::Loan<Scalar> loan_;
};

/// An uninitialised matrix that is fast to fill and to gather from when it is large.
template <Real Scalar>
[[nodiscard]] Matrix<Scalar> allocate_matrix(Index rows, Index cols) {
    Matrix<Scalar> matrix(rows, cols);
    prefer_huge_pages(matrix.data(), matrix.size());
    return matrix;
}

}  // namespace detail

}  // namespace meander
