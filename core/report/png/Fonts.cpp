#include "report/png/Fonts.h"

#include <array>
#include <cstddef>

// The assembler copies a file at no cost, where a compiler takes seconds over the same bytes.
asm(R"(
.macro convscope_font symbol, file
.pushsection .rodata
.balign 16
.globl \symbol
.hidden \symbol
\symbol: .incbin ")" CONVSCOPE_FONTS R"(/\file"
.popsection
.endm
convscope_font convscopeRegularFont, DejaVuSans.ttf
convscope_font convscopeBoldFont, DejaVuSans-Bold.ttf
convscope_font convscopeFixedFont, DejaVuSansMono.ttf
)");

extern "C" const unsigned char convscopeRegularFont[], convscopeBoldFont[], convscopeFixedFont[];

namespace convscope {

const unsigned char* fontFile(Face face)
{
    return std::array{convscopeRegularFont, convscopeBoldFont,
                      convscopeFixedFont}[std::size_t(face)];
}

} // namespace convscope
