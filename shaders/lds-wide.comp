#version 450
// A tuned implicit GEMM: the same idea as lds.comp, with its costs taken out one by one.
//
// The pixels of all images form one long row, and channels and taps one long column, so only the
// very last tile and slab are partly empty. A thread keeps up to 8 pixels by 8 filters in
// registers, so each value that it reads from LDS feeds up to 8 multiply-adds, and it reads them
// four at a time. Its runs of four lie half a tile apart, which keeps neighbouring
// threads in neighbouring banks. The weights were packed beforehand in the order of use, so they
// come from global memory four at a time too. LDS holds two slabs: while one is multiplied the next
// is already on its way into registers, so there is one barrier for each slab and no wait for memory.

#extension GL_EXT_control_flow_attributes : require

// A workgroup makes PIXELS by FILTERS outputs, and a thread some runs of four of each.
const int ACROSS = PIXELS / (4 * PIXEL_RUNS), DOWN = FILTERS / (4 * FILTER_RUNS);
const int THREADS = ACROSS * DOWN;
const int TAPS = KERNEL_HEIGHT * KERNEL_WIDTH;
const int INPUTS_EACH = SLAB * PIXELS / THREADS;
const int WEIGHTS_EACH = (SLAB * FILTERS / 4 + THREADS - 1) / THREADS;

layout(local_size_x = THREADS) in;

layout(binding = 0) readonly buffer Input { float inputs[]; };
layout(binding = 1) readonly buffer Weights { vec4 weights[]; }; // by tile, row, then filter
layout(binding = 2) writeonly buffer Output { float outputs[]; };
layout(binding = 2) writeonly buffer Output4 { vec4 outputs4[]; };
#if HAS_BIAS
layout(binding = 3) readonly buffer Bias { float biases[]; };
#endif
layout(push_constant) uniform Sizes {
    ivec3 firstGroup;
    int images, channels, height, width, filters, outHeight, outWidth, depth;
    int strideY, strideX, dilationY, dilationX, padTop, padLeft;
};

shared vec4 inputSlabs[2][SLAB][PIXELS / 4];
shared vec4 weightSlabs[2][SLAB * FILTERS / 4];

int thread, firstPixel, filterTile;
int corner, cornerY, cornerX; // where the window starts of the pixel that this thread fetches for
float nextInputs[INPUTS_EACH];
vec4 nextWeights[WEIGHTS_EACH];
vec4 sums[4 * FILTER_RUNS][PIXEL_RUNS];

// This thread's share of a slab leaves global memory. Nothing waits for it until it is staged.
void fetch(int firstRow) {
    [[unroll]] for (int i = 0; i < INPUTS_EACH; ++i) {
        uint row = firstRow + thread / PIXELS * INPUTS_EACH + i;
        uint tap = MIRRORED != 0 ? TAPS - 1 - row % TAPS : row % TAPS;
        int dy = int(tap / KERNEL_WIDTH) * dilationY, dx = int(tap % KERNEL_WIDTH) * dilationX;
        nextInputs[i] = 0.0;
        if (row < depth && uint(cornerY + dy) < height && uint(cornerX + dx) < width)
            nextInputs[i] = inputs[corner + (int(row / TAPS) * height + dy) * width + dx];
    }
    [[unroll]] for (int i = 0; i < WEIGHTS_EACH; ++i) {
        int at = firstRow * (FILTERS / 4) + i * THREADS + thread;
        nextWeights[i] = vec4(0.0);
        if (at < min(firstRow + SLAB, depth) * (FILTERS / 4))
            nextWeights[i] = weights[filterTile * depth * (FILTERS / 4) + at];
    }
}

// The fetched values go into the slab that no thread is reading.
void stage(int slab) {
    int column = thread % PIXELS;
    [[unroll]] for (int i = 0; i < INPUTS_EACH; ++i)
        inputSlabs[slab][thread / PIXELS * INPUTS_EACH + i][column / 4][column % 4] = nextInputs[i];
    [[unroll]] for (int i = 0; i < WEIGHTS_EACH; ++i) {
        if (i * THREADS + thread < SLAB * FILTERS / 4)
            weightSlabs[slab][i * THREADS + thread] = nextWeights[i];
    }
}

// One outer product for each row of the slab, from a few vector reads of LDS.
void multiply(int slab) {
    [[unroll]] for (int row = 0; row < SLAB; ++row) {
        vec4 x[PIXEL_RUNS];
        [[unroll]] for (int p = 0; p < PIXEL_RUNS; ++p)
            x[p] = inputSlabs[slab][row][ACROSS * p + thread % ACROSS];
        [[unroll]] for (int f = 0; f < FILTER_RUNS; ++f) {
            vec4 w = weightSlabs[slab][row * (FILTERS / 4) + DOWN * f + thread / ACROSS];
            [[unroll]] for (int p = 0; p < PIXEL_RUNS; ++p) {
                sums[4 * f + 0][p] = fma(x[p], w.xxxx, sums[4 * f + 0][p]);
                sums[4 * f + 1][p] = fma(x[p], w.yyyy, sums[4 * f + 1][p]);
                sums[4 * f + 2][p] = fma(x[p], w.zzzz, sums[4 * f + 2][p]);
                sums[4 * f + 3][p] = fma(x[p], w.wwww, sums[4 * f + 3][p]);
            }
        }
    }
}

// Four pixels of one filter go out as one vector, if planes are a multiple of four long.
void store(vec4 result, int k, int pixel) {
#if HAS_BIAS
    result += biases[k];
#endif
#if ACTIVATION >= 1
    result = mix(result, vec4(0.0), lessThan(result, vec4(0.0)));
#endif
#if ACTIVATION == 2
    result = mix(result, vec4(6.0), greaterThan(result, vec4(6.0)));
#endif
    int plane = outHeight * outWidth;
    int image = pixel / plane, within = pixel % plane;
#if WHOLE_VECTORS
    if (image < images)
        outputs4[((image * filters + k) * plane + within) / 4] = result;
#else
    [[unroll]] for (int i = 0; i < 4; ++i) {
        if (image < images)
            outputs[(image * filters + k) * plane + within] = result[i];
        if (++within == plane)
            within = 0, ++image;
    }
#endif
}

void main() {
    thread = int(gl_LocalInvocationIndex);
    firstPixel = PIXELS * (firstGroup.x + int(gl_WorkGroupID.x));
    filterTile = firstGroup.y + int(gl_WorkGroupID.y);

    int pixel = firstPixel + thread % PIXELS;
    int image = pixel / (outHeight * outWidth);
    cornerY = pixel / outWidth % outHeight * strideY - padTop;
    cornerX = pixel % outWidth * strideX - padLeft;
    corner = (image * channels * height + cornerY) * width + cornerX;
    if (image >= images)
        cornerY = height; // a spare pixel sees only padding

    [[unroll]] for (int f = 0; f < 4 * FILTER_RUNS; ++f) {
        [[unroll]] for (int p = 0; p < PIXEL_RUNS; ++p)
            sums[f][p] = vec4(0.0);
    }

    fetch(0);
    for (int firstRow = 0, slab = 0; firstRow < depth; firstRow += SLAB, slab ^= 1) {
        stage(slab);
        barrier();
        fetch(firstRow + SLAB);
        multiply(slab);
    }

    [[unroll]] for (int f = 0; f < 4 * FILTER_RUNS; ++f) {
        int k = filterTile * FILTERS + 4 * (f / 4 * DOWN + thread / ACROSS) + f % 4;
        [[unroll]] for (int p = 0; p < PIXEL_RUNS; ++p) {
            if (k < filters)
                store(sums[f][p], k, firstPixel + 4 * (ACROSS * p + thread % ACROSS));
        }
    }
}
