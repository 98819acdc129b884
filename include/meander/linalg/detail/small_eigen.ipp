#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <meander/linalg/detail/small_eigen.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API SmallEigensolver::SmallEigensolver(View<const double> matrix)
    : size_(matrix.rows()), reflectors_(size_ * size_), values_(size_), couplings_(size_) {
    double largest = 0;
    for (Index i = 0; i < size_; ++i) {
        for (Index j = i; j < size_; ++j) largest = std::max(largest, std::abs(matrix(i, j)));
    }
    if (largest == 0) return;
    for (Index i = 0; i < size_; ++i) {
        for (Index j = i; j < size_; ++j) reflectors_[i * size_ + j] = matrix(i, j) / largest;
    }
    tridiagonalize();
    diagonalize();
    for (double& value : values_) value *= largest;
}

MEANDER_API Matrix<double> SmallEigensolver::vectors(std::span<const Index> chosen, Workspace& workspace) const {
    const Index strip_width = strip_packets * register_width<double>();
    Matrix<double> result(size_, std::ssize(chosen));
    workspace.for_ranges(std::ssize(chosen), strip_width, [&](Index begin, Index end) {
        const Buffer<double> storage(size_ * strip_width);
        std::fill_n(storage.data(), storage.size(), 0.0);
        const View<double> strip(storage.data(), size_, strip_width);
        for (Index j = begin; j < end; ++j) strip(chosen[j], j - begin) = 1;
        vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL {
            undo_rotations<Simd<double, Bytes>>(strip);
            undo_reflections<Simd<double, Bytes>>(strip);
        });
        for (Index i = 0; i < size_; ++i) {
            for (Index j = begin; j < end; ++j) {
                // Such entries mean nothing, and would be slow subnormal numbers in a float product.
                const double entry = strip(i, j - begin);
                result(i, j) = std::abs(entry) < 1e-22 ? 0 : entry;
            }
        }
    });
    return result;
}

MEANDER_API double SmallEigensolver::make_reflector(double* x, Index length) {
    const double norm = std::sqrt(dot(x, x, length));
    if (norm < epsilon * epsilon) {
        std::fill_n(x, length, 0.0);
        return 0;
    }
    const double head = -std::copysign(norm, x[0]);
    const double scale = 1 / std::sqrt(norm * (norm + std::abs(x[0])));
    x[0] -= head;
    for (Index i = 0; i < length; ++i) x[i] *= scale;
    return head;
}

MEANDER_API void SmallEigensolver::tridiagonalize() {
    const std::vector<double> zeros(size_);
    std::vector<double> pending(size_);
    std::vector<double> product(size_);
    const double* u = zeros.data();
    for (Index k = 0; k < size_; ++k) {
        const double* const w = pending.data();
        double* const p = product.data();
        double* const v = &reflectors_[k * size_];
        for (Index j = k; j < size_; ++j) v[j] -= u[k] * w[j] + w[k] * u[j];
        values_[k] = v[k];
        const Index rest = size_ - k - 1;
        couplings_[k] = make_reflector(v + k + 1, rest);
        std::fill_n(p, size_, 0.0);
        vectorized([&]<int Bytes>(Registers<Bytes>) MEANDER_KERNEL { reflect_rows<Bytes>(k + 1, u, w, v, p); });
        axpy(-dot(p + k + 1, v + k + 1, rest) / 2, v + k + 1, p + k + 1, rest);
        std::swap(pending, product);
        u = v;
    }
}

MEANDER_API void SmallEigensolver::diagonalize() {
    double norm = 0;
    for (Index i = 0; i < size_; ++i) norm = std::max(norm, std::abs(values_[i]) + std::abs(couplings_[i]));
    rotations_.reserve(size_ * size_ * 5 / 4);
    for (Index first = 0; first < size_;) {
        Index last = first;
        while (last + 1 < size_ && std::abs(couplings_[last]) > epsilon * norm) ++last;
        if (last == first) {
            ++first;
        } else if (std::ssize(sweeps_) < 60 * size_) {
            chase_bulge(first, last);
        } else {
            throw NotConverged(concat("the QL iteration stalled on a matrix of size ", size_));
        }
    }
}

MEANDER_API void SmallEigensolver::chase_bulge(Index first, Index last) {
    double* const d = values_.data();
    double* const e = couplings_.data();
    const double half_gap = (d[first + 1] - d[first]) / (2 * e[first]);
    double pivot = d[last] - d[first] + e[first] / (half_gap + std::copysign(std::hypot(half_gap, 1.0), half_gap));
    Rotation turn{.cosine = 1, .sine = 1};
    double moved = 0;
    for (Index i = last - 1; i >= first; --i) {
        const double bulge = turn.sine * e[i];
        const double coupling = turn.cosine * e[i];
        const double radius = std::sqrt(bulge * bulge + pivot * pivot);
        e[i + 1] = radius;
        turn = radius > 0 ? Rotation{pivot / radius, bulge / radius} : Rotation{1, 0};
        const double lower = d[i + 1] - moved;
        const double mixed = (d[i] - lower) * turn.sine + 2 * turn.cosine * coupling;
        moved = turn.sine * mixed;
        d[i + 1] = lower + moved;
        pivot = turn.cosine * mixed - coupling;
        rotations_.push_back(turn);
    }
    d[first] -= moved;
    e[first] = pivot;
    e[last] = 0;
    sweeps_.push_back({.first = first, .last = last});
}

}  // namespace meander::detail
