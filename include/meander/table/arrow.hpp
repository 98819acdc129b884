/// A table from Apache Arrow's C stream interface, which PyArrow, Polars, DuckDB and others offer. It needs no library.
#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/table/table.hpp>

// The layouts and the two guards are fixed by Arrow's specification, so that any library may declare them.
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1  // NOLINT(modernize-macro-to-enum)
#define ARROW_FLAG_NULLABLE 2            // NOLINT(modernize-macro-to-enum)
#define ARROW_FLAG_MAP_KEYS_SORTED 4     // NOLINT(modernize-macro-to-enum)

struct ArrowSchema {
    const char* format;
    const char* name;
    const char* metadata;
    std::int64_t flags;
    std::int64_t n_children;
    ArrowSchema** children;
    ArrowSchema* dictionary;
    void (*release)(ArrowSchema*);
    void* private_data;
};

struct ArrowArray {
    std::int64_t length;
    std::int64_t null_count;
    std::int64_t offset;
    std::int64_t n_buffers;
    std::int64_t n_children;
    const void** buffers;
    ArrowArray** children;
    ArrowArray* dictionary;
    void (*release)(ArrowArray*);
    void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
    int (*get_next)(ArrowArrayStream*, ArrowArray*);
    const char* (*get_last_error)(ArrowArrayStream*);
    void (*release)(ArrowArrayStream*);
    void* private_data;
};
#endif

namespace meander {

/// Copies the rest of the stream, which the caller still owns. A list of plain values becomes tags, "a|b|c". A column
/// of any other nested or binary type is refused.
[[nodiscard]] Table table_from_arrow(ArrowArrayStream& stream);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/table/detail/arrow.ipp>
#endif
