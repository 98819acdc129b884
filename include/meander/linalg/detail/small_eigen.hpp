/// Eigenpairs of a small dense symmetric matrix, by Householder reduction and the implicit QL iteration.
///
/// Every restart of the block solver needs one, and on graphs that fit in cache Eigen's solver would take as long as
/// all the rest. Here the rotations are recorded, then applied to the wanted vectors only, a cached strip at a time
/// and on all threads.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/error.hpp>
#include <meander/linalg/detail/simd.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

class SmallEigensolver {
public:
    /// Reads the upper triangle, which must be finite.
    explicit SmallEigensolver(View<const double> matrix)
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

    /// In no particular order.
    [[nodiscard]] const std::vector<double>& values() const { return values_; }

    /// Column j is the unit eigenvector of values()[chosen[j]].
    [[nodiscard]] Matrix<double> vectors(std::span<const Index> chosen, Workspace& workspace) const {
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

private:
    static constexpr int strip_packets = 4;
    static constexpr double epsilon = std::numeric_limits<double>::epsilon();

    struct Rotation {
        double cosine;
        double sine;
    };
    /// Rotations of the neighbouring rows (last - 1, last) down to (first, first + 1).
    struct Sweep {
        Index first;
        Index last;
    };

    /// Turns x into v such that (I - v v^T) x is zero after its first entry, and returns that entry.
    static double make_reflector(double* x, Index length) {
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

    /// From row `top` on, A -= u w^T + w u^T, and then p += A v.
    template <int Bytes>
    MEANDER_INLINE void reflect_rows(Index top, const double* u, const double* w, const double* v, double* p) {
        for (Index i = top; i < size_; ++i) {
            double* const row = &reflectors_[i * size_];
            row[i] -= 2 * u[i] * w[i];
            const auto update = [=, ui = -u[i], wi = -w[i], vi = v[i]]<class V>(Lanes<V>, Index offset) MEANDER_KERNEL {
                const Index j = i + 1 + offset;
                const V entry = madd(V::all(ui), V::load(w + j), madd(V::all(wi), V::load(u + j), V::load(row + j)));
                entry.store(row + j);
                madd(V::all(vi), entry, V::load(p + j)).store(p + j);
            };
            for_lanes<double, Bytes>(size_ - i - 1, update);
            p[i] += dot<Bytes>(row + i, v + i, size_ - i);
        }
    }

    /// Leaves reflector k in row k, right of the diagonal. One pass over the remaining rows both applies the previous
    /// reflector and multiplies by the next.
    void tridiagonalize() {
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

    void diagonalize() {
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

    /// One QL step with Wilkinson's shift on an unreduced block.
    void chase_bulge(Index first, Index last) {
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

    template <class V>
    MEANDER_INLINE void undo_rotations(View<double> strip) const {
        constexpr Index strip_width = strip_packets * V::width;
        auto turn = rotations_.rbegin();
        for (auto sweep = sweeps_.rbegin(); sweep != sweeps_.rend(); ++sweep) {
            std::array<V, strip_packets> upper;
            double* row = strip.row(sweep->first);
            MEANDER_UNROLL
            for (int p = 0; p < strip_packets; ++p) upper[p] = V::load(row + p * V::width);
            for (const double* const last = strip.row(sweep->last); row != last; row += strip_width, ++turn) {
                const V cosine = V::all(turn->cosine);
                const V sine = V::all(turn->sine);
                const V minus_sine = V::all(-turn->sine);
                MEANDER_UNROLL
                for (int p = 0; p < strip_packets; ++p) {
                    const V lower = V::load(row + strip_width + p * V::width);
                    madd(cosine, upper[p], sine * lower).store(row + p * V::width);
                    upper[p] = madd(minus_sine, upper[p], cosine * lower);
                }
            }
            MEANDER_UNROLL
            for (int p = 0; p < strip_packets; ++p) upper[p].store(row + p * V::width);
        }
    }

    template <class V>
    MEANDER_INLINE void undo_reflections(View<double> strip) const {
        for (Index k = size_ - 2; k >= 0; --k) {
            const double* const v = &reflectors_[k * size_];
            std::array<V, strip_packets> along;
            for (V& each : along) each = V::all(0);
            for (Index i = k + 1; i < size_; ++i) {
                MEANDER_UNROLL
                for (int p = 0; p < strip_packets; ++p) {
                    along[p] = madd(V::all(v[i]), V::load(strip.row(i) + p * V::width), along[p]);
                }
            }
            for (Index i = k + 1; i < size_; ++i) {
                const V factor = V::all(-v[i]);
                MEANDER_UNROLL
                for (int p = 0; p < strip_packets; ++p) {
                    double* const entry = strip.row(i) + p * V::width;
                    madd(factor, along[p], V::load(entry)).store(entry);
                }
            }
        }
    }

    Index size_;
    std::vector<double> reflectors_;
    std::vector<double> values_;
    std::vector<double> couplings_;
    std::vector<Rotation> rotations_;
    std::vector<Sweep> sweeps_;
};

}  // namespace meander::detail
