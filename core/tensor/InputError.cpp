#include "tensor/InputError.h"

namespace convscope {

std::string currentErrorMessage()
{
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return "the problem is too large: memory ran out";
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace convscope
