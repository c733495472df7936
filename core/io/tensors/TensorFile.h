// From a tensor as a case file or a flag gives it, to its draft.
#pragma once

#include "io/tensors/TensorDraft.h"
#include "json/Json.h"

namespace convscope {

/// Whether the name is that of a picture or of a file of tensors, which may end in :NAME.
bool isTensorFile(const std::string& name);

/// `given` is a file's name, a matrix as text, nested lists, or an object as docs/cases.md has it.
TensorDraft readTensor(const Json& given, const FileReader& readFile);

} // namespace convscope
