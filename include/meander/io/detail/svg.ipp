#pragma once

#include <algorithm>
#include <limits>

#include <meander/core/detail/finite.hpp>
#include <meander/core/error.hpp>
#include <meander/io/detail/xml.hpp>
#include <meander/io/svg.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Maps values to pixels along one axis.
class Axis {
public:
    Axis(const Chart& chart, double ChartPoint::* coordinate, bool logarithmic, double first_pixel, double last_pixel)
        : logarithmic_(logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
        for (const Series& series : chart.series) {
            for (const ChartPoint& point : series.points) {
                require(detail::is_finite(scaled(point.*coordinate)), "cannot draw the value ", point.*coordinate);
                low_ = std::min(low_, scaled(point.*coordinate));
                high_ = std::max(high_, scaled(point.*coordinate));
            }
        }
        if (low_ > high_) low_ = high_ = 0;
        const double margin = high_ > low_ ? 0.03 * (high_ - low_) : 1;
        low_ -= margin;
        high_ += margin;
    }

    [[nodiscard]] double operator()(double value) const {
        return rounded(first_pixel_ + (scaled(value) - low_) / (high_ - low_) * (last_pixel_ - first_pixel_), 0.1);
    }

    /// Round values within the range.
    [[nodiscard]] std::vector<float> ticks() const {
        double step = std::pow(10, std::floor(std::log10((high_ - low_) / 4)));
        const double count = (high_ - low_) / step;
        step = logarithmic_ ? 1 : step * (count > 20 ? 5 : count > 9 ? 2 : 1);
        std::vector<float> values;
        for (auto k = std::llround(std::ceil(low_ / step)); static_cast<double>(k) * step <= high_; ++k) {
            values.push_back(static_cast<float>(logarithmic_ ? std::pow(10, k) : static_cast<double>(k) * step));
        }
        return values;
    }

private:
    [[nodiscard]] double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

    bool logarithmic_;
    double first_pixel_;
    double last_pixel_;
    double low_ = std::numeric_limits<double>::max();
    double high_ = std::numeric_limits<double>::lowest();
};

MEANDER_API std::string svg_text(double x, double y, std::string_view text, std::string_view attributes) {
    return concat("<text x='", x, "' y='", y, "' ", attributes, '>', xml_text(text), "</text>\n");
}

MEANDER_API std::string svg_page(double width, double height, std::string_view body) {
    const std::string size = concat("width='", width, "' height='", height, '\'');
    return concat("<svg xmlns='http://www.w3.org/2000/svg' ", size, " viewBox='0 0 ", width, ' ', height,
                  "' font-family='sans-serif' font-size='13'>\n<rect ", size, " fill='white'/>\n", body, "</svg>\n");
}

inline std::string svg_series(const Series& series, std::string_view color, double radius, const Axis& x,
                              const Axis& y) {
    std::string svg;
    if (!series.dots) {
        for (const ChartPoint& point : series.points) svg += concat(x(point.x), ',', y(point.y), ' ');
        return concat("<polyline fill='none' stroke-width='2' stroke='", color, "' points='", svg, "'/>\n");
    }
    for (const ChartPoint& point : series.points) {
        svg += concat("<circle r='", radius, "' cx='", x(point.x), "' cy='", y(point.y), "'><title>",
                      xml_text(point.name), "</title></circle>\n");
    }
    return concat("<g fill-opacity='0.75' fill='", color, "'>\n", svg, "</g>\n");
}

}  // namespace detail

MEANDER_API std::string to_svg(const Chart& chart) {
    constexpr double left = 70;
    constexpr double right = 690;
    constexpr double top = 50;
    constexpr double bottom = 560;
    const detail::Axis x(chart, &ChartPoint::x, chart.log_x, left, right);
    const detail::Axis y(chart, &ChartPoint::y, false, bottom, top);
    std::string svg = detail::svg_text(left, 30, chart.title, "font-size='17'");
    if (!chart.x_label.empty()) {
        for (const float tick : x.ticks()) {
            svg += detail::concat("<path stroke='#e4e4e4' d='M", x(tick), ' ', top, 'V', bottom, "'/>\n");
            svg += detail::svg_text(x(tick), bottom + 18, detail::concat(tick), "text-anchor='middle'");
        }
        svg += detail::svg_text((left + right) / 2, bottom + 44, chart.x_label, "text-anchor='middle'");
    }
    if (!chart.y_label.empty()) {
        for (const float tick : y.ticks()) {
            svg += detail::concat("<path stroke='#e4e4e4' d='M", left, ' ', y(tick), 'H', right, "'/>\n");
            svg += detail::svg_text(left - 6, y(tick) + 4, detail::concat(tick), "text-anchor='end'");
        }
        svg += detail::svg_text(-(top + bottom) / 2, 18, chart.y_label, "text-anchor='middle' transform='rotate(-90)'");
    }
    std::size_t points = 0;
    for (const Series& series : chart.series) points += series.points.size();
    std::size_t next_color = 0;
    double legend_y = top;
    for (const Series& series : chart.series) {
        const std::string_view color = series.muted ? "#bbbbbb" : detail::palette[next_color++ % detail::chart_colors];
        svg += detail::svg_series(series, color, points > 500 ? 2.5 : 5, x, y);
        if (series.name.empty()) continue;
        legend_y += 22;
        svg += detail::concat("<circle r='6' cx='", right + 24, "' cy='", legend_y - 4, "' fill='", color, "'/>\n");
        svg += detail::svg_text(right + 38, legend_y, series.name);
    }
    return detail::svg_page(920, 620, svg);
}

}  // namespace meander
