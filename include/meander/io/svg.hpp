/// Charts of lines or dots as SVG.
#pragma once

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>

namespace meander {

struct ChartPoint {
    double x = 0;
    double y = 0;
    /// Shown when the pointer is over a dot.
    std::string name{};
};

struct Series {
    /// In the legend, unless it is empty.
    std::string name;
    std::vector<ChartPoint> points{};
    bool dots = false;
    /// Grey, for what is only a background to the rest.
    bool muted = false;
};

struct Chart {
    std::string title;
    /// An axis without a label is not drawn.
    std::string x_label{};
    std::string y_label{};
    bool log_x = false;
    std::vector<Series> series{};
};

namespace detail {

inline constexpr std::array<std::string_view, 12> palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                          "#e69f00", "#56b4e9", "#6a3d9a", "#8c564b",
                                                          "#b2b800", "#e7105a", "#222222", "#7fdb8a"};

inline double rounded(double value, double step) { return std::round(value / step) / (1 / step) + 0.0; }

/// Series beyond this many repeat the colours.
inline constexpr std::size_t chart_colors = detail::palette.size();

}  // namespace detail

[[nodiscard]] std::string to_svg(const Chart& chart);

namespace detail {

std::string svg_text(double x, double y, std::string_view text, std::string_view attributes = "");

std::string svg_page(double width, double height, std::string_view body);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/svg.ipp>
#endif
