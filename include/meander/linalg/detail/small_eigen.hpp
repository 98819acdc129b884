/// Eigenpairs of a small dense symmetric matrix, by Householder reduction and the implicit QL iteration.
///
/// Every restart of the block solver needs one, and on graphs that fit in cache Eigen's solver would take as long as
/// all the rest. Here the rotations are recorded, then applied to the wanted vectors only, a cached strip at a time
/// and on all threads.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/detail/simd.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

class SmallEigensolver {
public:
    /// Reads the upper triangle, which must be finite.
    explicit SmallEigensolver(View<const double> matrix);

    /// In no particular order.
    [[nodiscard]] const std::vector<double>& values() const { return values_; }

    /// Column j is the unit eigenvector of values()[chosen[j]].
    [[nodiscard]] Matrix<double> vectors(std::span<const Index> chosen, Workspace& workspace) const;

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
    static double make_reflector(double* x, Index length);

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
    void tridiagonalize();

    void diagonalize();

    /// One QL step with Wilkinson's shift on an unreduced block.
    void chase_bulge(Index first, Index last);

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

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/small_eigen.ipp>
#endif
