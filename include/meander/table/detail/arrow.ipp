#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/detail/setting.hpp>
#include <meander/core/progress.hpp>
#include <meander/table/arrow.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/table/detail/cells.hpp>

namespace meander {
namespace detail {

/// Releases what a producer has filled in.
template <class Struct>
    requires requires(Struct own) { own.release(&own); }
struct Released : Struct {
    Released() : Struct{} {}
    Released(const Released&) = delete;
    Released& operator=(const Released&) = delete;
    ~Released() {
        if (this->release != nullptr) this->release(this);
    }
};

/// Collects one column from the batches of a stream.
class ArrowColumn {
public:
    /// Borrows the schema.
    ArrowColumn(const ArrowSchema& schema, std::string name)
        : schema_(schema), name_(std::move(name)), format_(schema.format) {
        if (schema.dictionary != nullptr) {
            type_ = ColumnType::category;
        } else if (among(format_, " c C s S i I l ")) {
            type_ = ColumnType::integer;
        } else if (among(format_, " f g n ") || format_.starts_with("d:") || format_.starts_with("tD")) {
            type_ = ColumnType::number;
        } else if (format_ == "b") {
            type_ = ColumnType::truth;
        } else if (format_.starts_with("td") || format_.starts_with("ts")) {
            type_ = ColumnType::time;
        } else if (!among(format_, " L u U vu +l +L ")) {
            throw InvalidInput(concat("the column '", name_, "' has the Arrow type '", format_,
                                      "', which holds no numbers, times or text; leave it out"));
        }
        numbers_ = {.type = type_,
                    .bits = format_ == "f" ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits};
        texts_ = {.type = type_, .has_integers = format_ == "L", .are_lists = format_.starts_with('+')};
    }

    void append(const ArrowArray& array, Index first, Index count) {
        const auto known = static_cast<Node>(texts_.values.size());
        std::string buffer;
        std::optional<TableColumn> inner;
        if (schema_.dictionary != nullptr) inner = whole(*schema_.dictionary, *array.dictionary);
        if (format_.starts_with('+')) inner = whole(*schema_.children[0], *array.children[0]);
        require(!texts_.are_lists || inner->type() != ColumnType::number, "the column '", name_,
                "' holds lists of numbers; give each number a column of its own");
        if (type_ == ColumnType::category) {
            texts_.has_integers = !inner->holds_text() || inner->texts().has_integers;
            for (Index k = 0; k < inner->size(); ++k) texts_.values.emplace_back(inner->text(k, buffer));
        }
        for (Index at = array.offset + first; at < array.offset + first + count; ++at) {
            checkpoint(at);
            const bool blank =
                format_ == "n" || (array.null_count != 0 && array.buffers[0] != nullptr && !bit(array.buffers[0], at));
            if (type_ == ColumnType::integer) {
                integers_.values.push_back(integer(array, at));
                if (blank) blank_rows_.push_back(std::ssize(integers_.values) - 1);
            } else if (type_ == ColumnType::category) {
                texts_.codes.push_back(blank ? -1 : known + static_cast<Node>(integer(array, at)));
            } else if (type_ == ColumnType::text) {
                texts_.codes.push_back(blank ? -1 : static_cast<Node>(texts_.values.size()));
                if (!blank) texts_.values.push_back(inner ? tags(array, at, *inner) : text(array, at));
            } else {
                numbers_.values.push_back(blank ? NAN : number(array, at));
            }
        }
    }

    [[nodiscard]] TableColumn finish() && {
        if (type_ >= ColumnType::text) return {name_, std::move(texts_)};
        if (type_ != ColumnType::integer) return {name_, std::move(numbers_)};
        integers_.blanks.resize(blank_rows_.empty() ? 0 : integers_.values.size());
        for (const Index row : blank_rows_) integers_.blanks[row] = true;
        return {name_, std::move(integers_)};
    }

private:
    [[nodiscard]] TableColumn whole(const ArrowSchema& schema, const ArrowArray& array) const {
        ArrowColumn column(schema, name_);
        column.append(array, 0, array.length);
        return std::move(column).finish();
    }

    static bool bit(const void* bits, Index at) {
        return (static_cast<const std::uint8_t*>(bits)[at / 8] >> (at % 8) & 1U) != 0;
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    static T value(const ArrowArray& array, Index at) {
        T found{};
        std::memcpy(&found, static_cast<const char*>(array.buffers[1]) + at * sizeof(T), sizeof(T));
        return found;
    }

    [[nodiscard]] std::int64_t integer(const ArrowArray& array, Index at) const {
        switch (format_[0]) {
            case 'c':
                return value<std::int8_t>(array, at);
            case 'C':
                return value<std::uint8_t>(array, at);
            case 's':
                return value<std::int16_t>(array, at);
            case 'S':
                return value<std::uint16_t>(array, at);
            case 'i':
                return value<std::int32_t>(array, at);
            case 'I':
                return value<std::uint32_t>(array, at);
            default:
                return value<std::int64_t>(array, at);
        }
    }

    [[nodiscard]] double number(const ArrowArray& array, Index at) const {
        if (format_ == "b") return bit(array.buffers[1], at) ? 1 : 0;
        if (format_ == "f") return value<float>(array, at);
        if (format_ == "g") return value<double>(array, at);
        if (format_ == "tdD") return 86'400.0 * value<std::int32_t>(array, at);
        if (format_[0] == 'd') return decimal(array, at);
        // Seconds, or their thousandths, millionths or billionths.
        return static_cast<double>(value<std::int64_t>(array, at)) /
               std::array{1.0, 1e3, 1e6, 1e9}.at(std::string_view("smun").find(format_[2]));
    }

    /// Its format is "d:precision,scale", perhaps with a width other than 128 bits.
    [[nodiscard]] double decimal(const ArrowArray& array, Index at) const {
        const std::vector<std::string_view> parts = split(format_.substr(2), ",");
        const double unit = std::pow(10, parse_setting<int>(parts.at(1)).value_or(0));
        const Index words = (parts.size() > 2 ? parse_setting<int>(parts[2]).value_or(0) : 128) / 32;
        // The highest word has the sign.
        double total = value<std::int32_t>(array, (at + 1) * words - 1);
        for (Index k = words - 2; k >= 0; --k) total = 0x1p32 * total + value<std::uint32_t>(array, at * words + k);
        return total / unit;
    }

    /// Where an entry of a text or a list begins.
    [[nodiscard]] Index offset(const ArrowArray& array, Index at) const {
        return format_ == "u" || format_ == "+l" ? value<std::int32_t>(array, at) : value<std::int64_t>(array, at);
    }

    [[nodiscard]] std::string text(const ArrowArray& array, Index at) const {
        if (format_ == "L") return concat(value<std::uint64_t>(array, at));
        const auto bytes = [&](Index buffer) { return static_cast<const char*>(array.buffers[buffer]); };
        if (format_ != "vu") return {bytes(2) + offset(array, at), bytes(2) + offset(array, at + 1)};
        // A view is four words: its length, and then short text itself, or else a prefix, a buffer and a position.
        constexpr std::int32_t longest_inline = 12;
        const auto word = [&](Index k) { return value<std::int32_t>(array, 4 * at + k); };
        const char* const start = word(0) <= longest_inline ? bytes(1) + 16 * at + 4 : bytes(2 + word(2)) + word(3);
        return {start, start + word(0)};
    }

    [[nodiscard]] std::string tags(const ArrowArray& array, Index at, const TableColumn& items) const {
        std::string joined;
        std::string buffer;
        for (Index k = offset(array, at); k < offset(array, at + 1); ++k) joined += concat(items.text(k, buffer), '|');
        return joined;
    }

    const ArrowSchema& schema_;
    std::string name_;
    std::string_view format_;
    ColumnType type_ = ColumnType::text;
    IntegerCells integers_;
    std::vector<Index> blank_rows_;
    NumberCells numbers_;
    TextCells texts_;
};

}  // namespace detail

MEANDER_API Table table_from_arrow(ArrowArrayStream& stream) {
    detail::require(stream.release != nullptr, "the Arrow stream has been read already");
    const auto check = [&](int status) {
        const char* const reason = status == 0 ? nullptr : stream.get_last_error(&stream);
        detail::require(status == 0, "the Arrow stream failed: ", reason != nullptr ? reason : "it gave no reason");
    };
    detail::Released<ArrowSchema> schema;
    check(stream.get_schema(&stream, &schema));
    detail::require(std::string_view(schema.format) == "+s", "the Arrow stream is one column, and no table");
    // PyArrow puts an unnamed index of pandas last, under this name. A file has it first.
    constexpr std::string_view pandas_index = "__index_level_0__";
    std::vector<detail::ArrowColumn> columns;
    for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
        const bool unnamed = child->name == nullptr || child->name == pandas_index;
        columns.emplace_back(*child, unnamed ? "" : child->name);
    }
    while (true) {
        detail::Released<ArrowArray> batch;
        check(stream.get_next(&stream, &batch));
        if (batch.release == nullptr) break;
        for (std::size_t j = 0; j < columns.size(); ++j)
            columns[j].append(*batch.children[j], batch.offset, batch.length);
    }
    std::vector<TableColumn> finished;
    for (detail::ArrowColumn& column : columns) finished.push_back(std::move(column).finish());
    if (!finished.empty() && finished.back().name().empty() && !finished.front().name().empty())
        std::ranges::rotate(finished, finished.end() - 1);
    return Table(std::move(finished));
}

}  // namespace meander
