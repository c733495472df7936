#pragma once

#include "steps/Program.h"

namespace convscope {

/// Reads a path's `-D` settings, and remembers what each came to, given or not.
class Variant {
public:
    explicit Variant(Defines given);

    Index number(const std::string& name, Index usual, Index least, Index most);
    bool flag(const std::string& name, bool usual = false)
    {
        return number(name, usual, 0, 1) != 0;
    }
    /// An index into `names`, of which the first is the usual one.
    size_t choice(const std::string& name, const std::vector<std::string_view>& names);

    /// Every setting that was read. Refuses one that was given and never read.
    const Defines& settled() const;

private:
    Defines m_given;
    Defines m_settled;
};

} // namespace convscope
