#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "tensor/InputError.h"

namespace convscope {

/// The message with which `work` refuses, or "accepted".
template <class Work>
std::string refusalOf(Work work)
{
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

inline auto mentions(const std::string& text)
{
#if CATCH_VERSION_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(text);
#else
    return Catch::Matchers::Contains(text);
#endif
}

} // namespace convscope
