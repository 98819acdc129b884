/// NumPy's .npy files of one or two dimensions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <meander/io/detail/dialect.hpp>
#include <meander/io/output_file.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr char native_byte_order = std::endian::native == std::endian::little ? '<' : '>';

template <class T>
    requires std::is_trivially_copyable_v<T>
T decode(const char* bytes, char byte_order) {
    std::array<char, sizeof(T)> copy{};
    std::copy_n(bytes, sizeof(T), copy.begin());
    if (byte_order != native_byte_order) std::reverse(copy.begin(), copy.end());
    return std::bit_cast<T>(copy);
}

template <class T>
    requires std::is_arithmetic_v<T>
double decode_as_double(const char* bytes, char byte_order) {
    return static_cast<double>(decode<T>(bytes, byte_order));
}

/// IEEE's half precision.
inline double decode_half(const char* bytes, char byte_order) {
    const unsigned bits = decode<std::uint16_t>(bytes, byte_order);
    const int exponent = static_cast<int>(bits >> 10U & 31U);
    const unsigned fraction = bits & 1023U;
    const double size = exponent == 31 ? (fraction == 0 ? std::numeric_limits<double>::infinity() : NAN)
                                       : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return bits >> 15U == 0 ? size : -size;
}

struct NpyType {
    std::string_view code;
    double (*decode)(const char*, char);
};

inline constexpr std::array<NpyType, 12> npy_types{{{"f2", decode_half},
                                                    {"f4", decode_as_double<float>},
                                                    {"f8", decode_as_double<double>},
                                                    {"b1", decode_as_double<std::uint8_t>},
                                                    {"u1", decode_as_double<std::uint8_t>},
                                                    {"u2", decode_as_double<std::uint16_t>},
                                                    {"u4", decode_as_double<std::uint32_t>},
                                                    {"u8", decode_as_double<std::uint64_t>},
                                                    {"i1", decode_as_double<std::int8_t>},
                                                    {"i2", decode_as_double<std::int16_t>},
                                                    {"i4", decode_as_double<std::int32_t>},
                                                    {"i8", decode_as_double<std::int64_t>}}};

/// What stands between `opening` and `closing` after a key of the header's dictionary.
inline std::string_view npy_field(const Source& source, std::string_view header, std::string_view key, char opening,
                                  char closing) {
    const std::size_t begin = header.find(opening, header.find(':', header.find(key)));
    const std::size_t end = begin == std::string_view::npos ? begin : header.find(closing, begin + 1);
    if (end == std::string_view::npos) source.fail("its header has no ", key);
    return header.substr(begin + 1, end - begin - 1);
}

[[nodiscard]] inline bool is_npy(const Source& source) { return source.bytes.starts_with(npy_magic); }

/// Floats, integers or booleans, in either order of bytes and of axes. A vector becomes one column.
template <Real Scalar>
[[nodiscard]] Matrix<Scalar> parse_npy(const Source& source) {
    const std::string_view bytes = source.bytes;
    if (!is_npy(source) || bytes.size() < 12) source.fail("is not a .npy file");
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    const std::size_t length =
        bytes[6] == 1 ? decode<std::uint16_t>(&bytes[8], '<') : decode<std::uint32_t>(&bytes[8], '<');
    if (length > bytes.size() - start) source.fail("ends inside its header");
    const std::string_view header = bytes.substr(start, length);
    const std::string_view data = bytes.substr(start + length);

    const std::string_view descriptor = npy_field(source, header, "descr", '\'', '\'');
    const auto* const type = std::find_if(npy_types.begin(), npy_types.end(), [&](const auto& known) {
        return descriptor.size() == 3 && descriptor.ends_with(known.code);
    });
    if (type == npy_types.end()) {
        source.fail("holds the type ", excerpt(descriptor), "; save it with astype('float32')");
    }
    const std::string_view shape_text = npy_field(source, header, "shape", '(', ')');
    std::vector<double> shape;
    for (const std::string_view extent : split(shape_text, ", ")) {
        shape.push_back(extent.find_first_not_of("0123456789") == std::string_view::npos ? to_number(extent).value_or(0)
                                                                                         : 0);
    }
    if (shape.size() == 1) shape.push_back(1);
    if (shape.size() != 2 || shape[0] < 1 || shape[1] < 1)
        source.fail("has the shape ", excerpt(shape_text), ", which is no matrix");
    const Index item_bytes = type->code[1] - '0';
    if (shape[0] * shape[1] * static_cast<double>(item_bytes) != static_cast<double>(data.size())) {
        source.fail("declares a ", shape[0], " x ", shape[1], " matrix, but holds ", std::ssize(data) / item_bytes,
                    " numbers");
    }

    const bool by_columns = npy_field(source, header, "fortran_order", ':', 'e').ends_with("Tru");
    Matrix<Scalar> matrix = allocate_matrix<Scalar>(static_cast<Index>(shape[0]), static_cast<Index>(shape[1]));
    for (Index i = 0; i < matrix.rows(); ++i) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            const Index position = by_columns ? j * matrix.rows() + i : i * matrix.cols() + j;
            const double value = type->decode(&data[position * item_bytes], descriptor[0]);
            if (!(std::abs(value) <= std::numeric_limits<Scalar>::max()))
                source.fail("entry (", i, ", ", j, ") is ", value);
            matrix(i, j) = static_cast<Scalar>(value);
        }
    }
    return matrix;
}

/// What precedes the rows of a matrix in a .npy file.
template <Real Scalar>
[[nodiscard]] std::string npy_header(Index rows, Index cols, std::string_view comment = "") {
    constexpr Index prefix = 10;
    std::string dictionary = concat("{'descr': '", native_byte_order, 'f', sizeof(Scalar),
                                    "', 'fortran_order': False, 'shape': (", rows, ", ", cols, "), }", comment);
    dictionary.resize(round_up(prefix + std::ssize(dictionary) + 1, 64) - prefix, ' ');
    dictionary.back() = '\n';
    return concat(npy_magic, '\1', '\0', static_cast<char>(dictionary.size()), '\0', dictionary);
}

template <Real Scalar>
void write_npy(OutputFile& file, View<const Scalar> matrix, std::string_view comment = "") {
    file.write(npy_header<Scalar>(matrix.rows(), matrix.cols(), comment));
    const Index together = matrix.stride() == matrix.cols() ? matrix.rows() : 1;
    for (Index i = 0; i < matrix.rows(); i += together) {
        file.write({reinterpret_cast<const char*>(matrix.row(i)), together * matrix.cols() * sizeof(Scalar)});
    }
}

}  // namespace meander::detail
