#pragma once

#include "tensor/DType.h"

#include <type_traits>

namespace convscope {

template <class T>
inline constexpr DType TypeOf = std::is_same_v<T, double>  ? DType::F64
                                : std::is_same_v<T, float> ? DType::F32
                                                           : DType::I32;

constexpr bool isNibble(DType type)
{
    return type == DType::I4 || type == DType::U4;
}

/// A 4-bit type as it is with a byte to itself.
constexpr DType expandedType(DType type)
{
    return type == DType::I4 ? DType::I8 : type == DType::U4 ? DType::U8 : type;
}

constexpr int bitsOf(DType type)
{
    constexpr int Bits[] = {64, 32, 16, 16, 32, 16, 8, 8, 4, 4}; // by DType
    return Bits[static_cast<int>(type)];
}

/// A pointer whose element type is known only at run time. Loading through it widens to the
/// kernel's lanes and storing narrows, so one build of a kernel serves every storage type.
/// 4-bit elements lie two to a byte, the even one in the low nibble.
struct Pointer {
    std::byte* base = nullptr;
    Index index = 0;
    DType type = DType::F32;

    Pointer() = default;
    Pointer(const void* start, DType elementType)
        : base(static_cast<std::byte*>(const_cast<void*>(start)))
        , type(elementType)
    {
    }
    template <class T>
    Pointer(const T* start)
        : Pointer(start, TypeOf<T>)
    {
    }

    explicit operator bool() const { return base != nullptr; }

    Pointer operator+(Index elements) const
    {
        Pointer moved = *this;
        moved.index += elements;
        return moved;
    }

    std::byte* address() const { return base + (index * bitsOf(type) >> 3); }
    /// The same place, holding another type.
    Pointer as(DType other) const { return {address(), other}; }

    template <class T>
    explicit operator T*() const
    {
        return reinterpret_cast<T*>(base) + index;
    }
};

} // namespace convscope
