// DejaVu, built in, so that a picture is the same on every machine. The bytes are read only when a
// picture is drawn.
#pragma once

#include <cstdint>

namespace convscope {

enum class Face : std::uint8_t { Regular, Bold, Fixed };

/// A TrueType file.
const unsigned char* fontFile(Face face);

} // namespace convscope
