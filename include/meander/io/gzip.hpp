/// Files that may be gzipped. This header needs zlib, so meander.hpp leaves it out.
#pragma once

#include <filesystem>

#include <meander/core/config.hpp>
#include <meander/io/source.hpp>

namespace meander {

/// The source itself, unless it is gzipped. zlib's own reader would pass over text that was appended to the archive.
[[nodiscard]] Source decompressed(Source packed);

/// The contents of a file, decompressed if need be, for any of the parse functions.
[[nodiscard]] Source read_any_source(const std::filesystem::path& path);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/io/detail/gzip.ipp>
#endif
