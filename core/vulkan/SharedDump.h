// Reading a device's shared memory, through a copy of the module.
//
// The copy calls a new function after each workgroup barrier. It counts, and at the chosen barrier
// of the chosen group its threads copy every shared scalar to an added buffer. A second barrier
// then holds back the quick threads until all have finished. Nothing before the chosen barrier is
// ordered any more than it was, so the copy has the races that the shader has, and no others.
#pragma once

#include "spirv/Scalar.h"
#include "vulkan/Devices.h"

namespace convscope {

struct BarrierPlace {
    size_t pass = 0;
    /// Along x, y and z, in the whole grid however it is split.
    Extents group{};
    /// How many the group takes before this one, not counting those of subgroups.
    Index barrier = 0;
};

struct SharedCell {
    double value = 0;
    spirv::Scalar type;
};

/// The scalars of the pass's `sharedVariables`, one after another in the order of declaration. The
/// passes up to that one run in full. Refuses if the group does not come to that barrier.
std::vector<SharedCell> dumpSharedMemory(Dispatch dispatch, const BarrierPlace& place,
                                         Devices& devices, size_t device,
                                         double timeLimit = UsualTimeLimit);

} // namespace convscope
