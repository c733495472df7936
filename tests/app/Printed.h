#pragma once

#include "cli/Commands.h"
#include "support/Gpu.h"

#include <sstream>

namespace convscope {

struct Printed {
    int status;
    std::string out;
    std::string err;

    Json json() const { return Json::parse(out); }
};

inline Printed convscope(const std::vector<std::string>& arguments)
{
    std::ostringstream out;
    std::ostringstream err;
    const int status = runCommandLine(arguments, validatedDevices(), out, err);
    return {status, out.str(), err.str()};
}

} // namespace convscope
