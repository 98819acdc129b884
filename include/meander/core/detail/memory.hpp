#pragma once

#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include <meander/core/config.hpp>
#include <meander/core/types.hpp>

namespace meander::detail {

inline constexpr Index cache_line_bytes = 64;

/// Throws TooLarge if `bytes` cannot fit. The size is a double so that working it out cannot overflow.
void require_memory(double bytes, std::string_view task, std::string_view alternative);

void advise_huge_pages(void* start, std::size_t bytes);

/// Asks for huge pages under memory not yet touched. Gathering rows at random is otherwise bound by TLB misses.
template <class T>
void prefer_huge_pages(T* data, Index count) {
    advise_huge_pages(data, static_cast<std::size_t>(count) * sizeof(T));
}

/// Uninitialised storage that starts on a cache line, so that a row of 16 floats is fetched in one piece.
template <class T>
    requires std::is_trivially_copyable_v<T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(Index size)
        : data_(static_cast<T*>(::operator new(static_cast<std::size_t>(size) * sizeof(T), alignment))), size_(size) {
        prefer_huge_pages(data(), size);
    }

    [[nodiscard]] T* data() const { return data_.get(); }
    [[nodiscard]] Index size() const { return data_ ? size_ : 0; }
    [[nodiscard]] std::span<T> span() const { return {data(), static_cast<std::size_t>(size())}; }
    T& operator[](Index position) const { return data()[position]; }

private:
    static constexpr std::align_val_t alignment{cache_line_bytes};
    struct Free {
        void operator()(T* data) const { ::operator delete(data, alignment); }
    };

    std::unique_ptr<T, Free> data_;
    Index size_ = 0;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/core/detail/memory.ipp>
#endif
