// What writing and reading a recorded unit's steps must agree on. docs/traces.md specifies it.
#pragma once

#include "steps/Step.h"
#include "tensor/InputError.h"

#include <cstring>

namespace convscope {

enum class StepDetail : std::uint8_t { Outline, Accesses, State };

/// Of all the units' steps, before they are packed.
inline constexpr size_t MostStepBytes = 64 << 20;
inline constexpr size_t MostRecordedUnits = 32;

/// Numbers are written as differences from these, which repeat as a kernel's loops do.
struct StepHistory {
    /// The last of each kind.
    std::array<Node, size_t(NodeKind::Opaque) + 1> nodes{};
    Access access;
    Tag cell = 0;
};

class StepWriter {
public:
    std::string bytes;

    void number(Index value)
    {
        auto rest = std::uint64_t(value) << 1 ^ std::uint64_t(value >> 63);
        for (; rest >= 0x80; rest >>= 7)
            bytes += char(rest | 0x80);
        bytes += char(rest);
    }
    void value(double real) { bytes.append(reinterpret_cast<const char*>(&real), sizeof real); }
};

class StepReader {
public:
    explicit StepReader(std::string_view bytes)
        : m_rest(bytes)
    {
    }

    bool atEnd() const { return m_rest.empty(); }

    Index number()
    {
        std::uint64_t bits = 0;
        for (int shift = 0;; shift += 7) {
            require(!m_rest.empty() && shift < 64);
            const auto byte = std::uint8_t(m_rest[0]);
            m_rest.remove_prefix(1);
            bits |= std::uint64_t(byte & 0x7f) << shift;
            if (byte < 0x80)
                return Index(bits >> 1) ^ -Index(bits & 1);
        }
    }
    /// From 0 to just under `limit`.
    int below(Index limit)
    {
        const Index read = number();
        require(read >= 0 && read < limit);
        return int(read);
    }
    /// The next number is a difference from `earlier`. The sum wraps.
    template <class Integer>
    Integer after(Integer earlier)
    {
        return Integer(std::uint64_t(earlier) + std::uint64_t(number()));
    }
    double value()
    {
        double real = 0;
        require(m_rest.size() >= sizeof real);
        std::memcpy(&real, m_rest.data(), sizeof real);
        m_rest.remove_prefix(sizeof real);
        return real;
    }

    static void require(bool holds)
    {
        if (!holds)
            refuse("its recorded steps are damaged");
    }

private:
    std::string_view m_rest;
};

} // namespace convscope
