// Files that hold several named tensors: NumPy's .npz, and safetensors.
#pragma once

#include "io/CaseDraft.h"

namespace convscope {

inline constexpr std::string_view PickleExtensions = ".pt .pth .pkl .pickle .ckpt ";

/// `name` may be empty if there is only one tensor.
TensorDraft readNpzTensor(const Bytes& file, const std::string& name);
TensorDraft readSafetensor(const Bytes& file, const std::string& name);

/// An .npz whose arrays have the case file's keys.
CaseDraft draftFromNpz(const Bytes& file);

/// For what `torch.save` and `pickle` write, which only Python can read, by running it.
[[noreturn]] void refusePickle();

} // namespace convscope
