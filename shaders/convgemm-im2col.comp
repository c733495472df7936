#version 450
// The first of two passes: writes each image's patch matrix to global memory, after CLBlast's
// Xim2col. convgemm.comp then multiplies it like any other matrix.
//
// The matrix has a row for each channel and tap, and a column for each output pixel, so it is as
// many times larger than the image as the kernel has taps. A thread owns one channel of one output
// pixel and writes all its taps, with zero for padding. Each image gets a launch of its own.

#if BITS == 16
#extension GL_EXT_shader_16bit_storage : require
#define Stored float16_t
#define Real float
#elif BITS == 64
#define Stored double
#define Real double
#else
#define Stored float
#define Real float
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Image { Stored inputs[]; };
layout(binding = 1) writeonly buffer Columns { Stored columns[]; };
layout(push_constant) uniform Sizes {
    ivec3 firstGroup;
    int M, K, channels, height, width, outHeight, outWidth, kernelHeight, kernelWidth;
    int strideY, strideX, dilationY, dilationX, padTop, padLeft, inputOffset;
};

// One input goes to its tap's row of the patch matrix, in this pixel's column.
void copyTap(int image, int c, int oy, int ox, int ky, int kx) {
    int y = oy * strideY + ky * dilationY - padTop;
    int x = ox * strideX + kx * dilationX - padLeft;
    Real value = Real(0);
    if (y >= 0 && y < height && x >= 0 && x < width)
        value = Real(inputs[inputOffset + ((image * channels + c) * height + y) * width + x]);

    int taps = kernelHeight * kernelWidth;
    int slot = ky * kernelWidth + kx;
#if MIRRORED
    slot = taps - 1 - slot;
#endif
    columns[(image * K + c * taps + slot) * M + oy * outWidth + ox] = Stored(value);
}

void main() {
    ivec3 id = firstGroup * ivec3(gl_WorkGroupSize) + ivec3(gl_GlobalInvocationID);
    int c = id.y / outHeight;
    if (id.x >= outWidth || c >= channels)
        return;
    for (int ky = 0; ky < kernelHeight; ++ky) {
        for (int kx = 0; kx < kernelWidth; ++kx)
            copyTap(id.z, c, id.y % outHeight, id.x, ky, kx);
    }
}
