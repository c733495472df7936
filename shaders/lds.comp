#version 450
// Convolution as a tiled matrix product, after Unreal Engine's NNE ConvMatmul.
//
// A workgroup of 64 threads makes 32 consecutive output pixels for 32 filters. For each tap, and
// each slab of 16 input channels, the threads together stage 16x32 inputs and 16x32 weights in LDS.
// Then each thread multiplies its own 4 pixels by its own 4 filters, so every staged value is used
// 32 times for one trip to global memory. The patch matrix is never built. Loads never branch: an
// address is clamped into the tensor, and a value that should not count is then replaced by zero.
// The results go through LDS once more, so that neighbouring threads store neighbouring pixels.

#if BITS == 16
#extension GL_EXT_shader_16bit_storage : require
#define Stored float16_t
#else
#define Stored float
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Input { Stored inputs[]; };
layout(binding = 1) readonly buffer Weights { Stored weights[]; };
layout(binding = 2) writeonly buffer Output { Stored outputs[]; };
#if HAS_BIAS
layout(binding = 3) readonly buffer Bias { Stored biases[]; };
#endif
layout(push_constant) uniform Sizes {
    ivec3 firstGroup;
    int channels, height, width, filters, outHeight, outWidth;
    int kernelHeight, kernelWidth, strideY, strideX, padTop, padLeft;
};

const int TILE = 32, SLAB = 16, WEIGHTS_AT = SLAB * TILE;
shared float lds[TILE * PITCH];

int thread, image, firstPixel, firstFilter;
vec4 sums[4]; // this thread's 4 filters, by its 4 pixels

// Each sum starts from its filter's bias.
void seed() {
    for (int f = 0; f < 4; ++f) {
        int k = firstFilter + 4 * (thread / 8) + f;
#if !HAS_BIAS
        sums[f] = vec4(0.0);
#elif FAULT_UNCHECKED_BIAS
        sums[f] = vec4(float(biases[k])); // the fault: a spare filter has no bias to read
#else
        sums[f] = vec4(float(biases[min(k, filters - 1)]));
#endif
    }
}

// A thread fetches one column of both slabs, for 8 of the 16 channels.
void stage(int y, int x, int tap, int slab) {
    int column = thread % TILE;
    int k = firstFilter + column;
    int taps = kernelHeight * kernelWidth;
    bool inside = y >= 0 && y < height && x >= 0 && x < width;
    int offset = clamp(y * width + x, 0, height * width - 1);
    for (int i = 0; i < 8; ++i) {
        int row = 8 * (thread / TILE) + i;
        int c = min(slab + row, channels - 1);
        bool exists = slab + row < channels;
        float value = float(inputs[(image * channels + c) * height * width + offset]);
#if TRANSPOSED
        float weight = float(weights[(tap * channels + c) * filters + min(k, filters - 1)]);
#else
        float weight = float(weights[(min(k, filters - 1) * channels + c) * taps + tap]);
#endif
#if FAULT_UNSTAGED_ROWS
        if (exists) // the fault: a zero weight does not cancel whatever LDS held, which may be NaN
#endif
        lds[row * TILE + column] = mix(0.0, value, exists && inside);
        lds[WEIGHTS_AT + row * TILE + column] = mix(0.0, weight, exists && k < filters);
    }
}

// One 4x4 outer product for each channel of the slab.
void multiply() {
    for (int row = 0; row < SLAB; ++row) {
        int p = row * TILE + 4 * (thread % 8);
        int q = WEIGHTS_AT + row * TILE + 4 * (thread / 8);
        vec4 pixels = vec4(lds[p], lds[p + 1], lds[p + 2], lds[p + 3]);
        vec4 w = vec4(lds[q], lds[q + 1], lds[q + 2], lds[q + 3]);
        sums[0] = fma(pixels, w.xxxx, sums[0]);
        sums[1] = fma(pixels, w.yyyy, sums[1]);
        sums[2] = fma(pixels, w.zzzz, sums[2]);
        sums[3] = fma(pixels, w.wwww, sums[3]);
    }
}

#if WRITE_OUT_PADDED // a gap after every 4 pixels spares the writes a conflict, and gives the reads one
#define RESULT_AT(row, column) ((row) * PITCH + 5 * ((column) / 4) + (column) % 4)
#elif WRITE_OUT_SWIZZLED // no gaps, and no conflict either way
#define RESULT_AT(row, column) ((row) * PITCH + ((column) ^ ((row) / 4 % 4)))
#else // four rows of threads write to the same banks
#define RESULT_AT(row, column) ((row) * PITCH + (column))
#endif

// The sums go into LDS, a row for each filter.
void spill() {
    for (int f = 0; f < 4; ++f) {
        for (int p = 0; p < 4; ++p)
            lds[RESULT_AT(4 * (thread / 8) + f, 4 * (thread % 8) + p)] = sums[f][p];
    }
}

// A thread stores one pixel for 16 filters, so that neighbours store to neighbouring addresses.
void store() {
    int column = thread % TILE;
    int pixel = firstPixel + column;
    for (int i = 0; i < 16; ++i) {
        int row = 16 * (thread / TILE) + i;
        int k = firstFilter + row;
        float result = lds[RESULT_AT(row, column)];
#if ACTIVATION >= 1
        result = mix(result, 0.0, result < 0.0);
#endif
#if ACTIVATION == 2
        result = mix(result, 6.0, result > 6.0);
#endif
#if FAULT_UNCHECKED_PIXEL
        bool wanted = k < filters; // the fault: the last tile's spare pixels are stored too
#else
        bool wanted = k < filters && pixel < outHeight * outWidth;
#endif
        if (wanted)
            outputs[(image * filters + k) * outHeight * outWidth + pixel] = Stored(result);
    }
}

void main() {
    thread = int(gl_LocalInvocationIndex);
    ivec3 group = firstGroup + ivec3(gl_WorkGroupID);
    image = group.z;
    firstPixel = TILE * group.x;
    firstFilter = TILE * group.y;
#if FAULT_EARLY_RETURN
    if (firstFilter + 4 * (thread / 8) >= filters)
        return; // the fault: these threads have no sums, but the barriers wait for them
#endif

#if FAULT_ROW_TILE
    // The fault: every column takes the first pixel's row, and runs off its end.
    int oy = firstPixel / outWidth;
    int ox = firstPixel % outWidth + thread % TILE;
#else
    int oy = (firstPixel + thread % TILE) / outWidth;
    int ox = (firstPixel + thread % TILE) % outWidth;
#endif

    seed();
    for (int ky = 0; ky < kernelHeight; ++ky) {
        for (int kx = 0; kx < kernelWidth; ++kx) {
            int tap = ky * kernelWidth + kx;
#if MIRRORED
            tap = kernelHeight * kernelWidth - 1 - tap;
#endif
            for (int slab = 0; slab < channels; slab += SLAB) {
                stage(oy * strideY - padTop + ky, ox * strideX - padLeft + kx, tap, slab);
                barrier();
                multiply();
#if !FAULT_MISSING_BARRIER
                barrier(); // without it, a quick thread stages over what a slow one still reads
#endif
            }
        }
    }
    spill();
    barrier();
    store();
}
