#version 450
// Convolution as a tunable matrix product, after CLBlast's Xconvgemm.
//
// For each image, C = A x B, where A has a row m for each output pixel, B a column n for each
// filter, and k runs through channels and taps. A workgroup makes a tile of WGD x WGD results, and
// a thread a contiguous block of it. Each complete run of WGD values of k goes through LDS. The
// last K mod WGD go straight from global memory, one at a time and with no barrier, so a small
// layer never touches LDS. Groups that lie wholly inside M and N skip the bounds checks, and load
// vectors where the addresses allow. A is either decoded from the image as it is loaded, or, with
// TWO_PASSES, read from the patch matrix that convgemm-im2col.comp has written.

#if BITS == 16
#extension GL_EXT_shader_16bit_storage : require
#define Stored float16_t
#define Stored2 f16vec2
#define Stored4 f16vec4
#elif BITS == 64
#define Stored double
#define Stored2 dvec2
#define Stored4 dvec4
#else
#define Stored float
#define Stored2 vec2
#define Stored4 vec4
#endif

#if SUM_BITS == 16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Real float16_t
#define Real2 f16vec2
#define Real4 f16vec4
#elif SUM_BITS == 64
#define Real double
#define Real2 dvec2
#define Real4 dvec4
#else
#define Real float
#define Real2 vec2
#define Real4 vec4
#endif

layout(local_size_x = MDIMCD, local_size_y = NDIMCD) in;

// Each matrix is bound three times: as scalars, as pairs and as fours.
#if TWO_PASSES
layout(binding = 0) readonly buffer Columns { Stored a[]; };
layout(binding = 0) readonly buffer Columns2 { Stored2 a2[]; };
layout(binding = 0) readonly buffer Columns4 { Stored4 a4[]; };
#else
layout(binding = 0) readonly buffer Image { Stored inputs[]; };
#endif
layout(binding = 1) readonly buffer Weights { Stored b[]; };
layout(binding = 1) readonly buffer Weights2 { Stored2 b2[]; };
layout(binding = 1) readonly buffer Weights4 { Stored4 b4[]; };
layout(binding = 2) writeonly buffer Output { Stored outputs[]; };
#if HAS_BIAS
layout(binding = 3) readonly buffer Bias { Stored biases[]; };
#endif
layout(push_constant) uniform Sizes {
    ivec3 firstGroup;
    int M, N, K, channels, height, width, outWidth, kernelHeight, kernelWidth;
    int strideY, strideX, dilationY, dilationX, padTop, padLeft, inputOffset, weightsOffset, outputOffset;
};

const int THREADS = MDIMCD * NDIMCD;
const int MWID = WGD / MDIMCD, NWID = WGD / NDIMCD;         // a thread's block of results
const int MWAD = WGD / MDIMAD, KWAD = WGD * MDIMAD / THREADS; // its share of loading A
const int KWBD = WGD / NDIMBD, NWBD = WGD * NDIMBD / THREADS; // and of loading B

shared Real tileA[WGD][WGD + PADA]; // by k, then m
shared Real tileB[WGD][WGD + PADB]; // by n, then k

int thread, image, firstM, firstN, ownM, ownN;
bool interior;
Real sums[NWID][MWID];

// One value of the patch matrix, or zero for padding and beyond the last pixel.
Real loadA(int m, int k) {
#if TWO_PASSES
    return interior || m < M ? Real(a[(image * K + k) * M + m]) : Real(0);
#else
#if FAULT_REPEATED_PIXEL
    m -= m % MWID; // the fault: the pixel is decoded once for all of a thread's patches
#endif
    int ky = k / kernelWidth % kernelHeight, kx = k % kernelWidth;
#if MIRRORED
    ky = kernelHeight - 1 - ky, kx = kernelWidth - 1 - kx;
#endif
    int c = k / (kernelHeight * kernelWidth);
    int y = m / outWidth * strideY + ky * dilationY - padTop;
    int x = m % outWidth * strideX + kx * dilationX - padLeft;
    int at = inputOffset + ((image * channels + c) * height + y) * width + x;
    bool inside = m < M && y >= 0 && y < height && x >= 0 && x < width;
    return inside ? Real(inputs[at]) : Real(0);
#endif
}

// One weight, or zero beyond the last filter.
Real loadB(int n, int k) {
    return interior || n < N ? Real(b[weightsOffset + n * K + k]) : Real(0);
}

// The threads together copy WGD pixels by WGD values of k into LDS.
void stageA(int firstK) {
    int m0 = thread % MDIMAD * MWAD, k0 = thread / MDIMAD * KWAD;
    bool vectors = TWO_PASSES != 0 && VWMD > 1 && interior && M % VWMD == 0;
    for (int k = k0; k < k0 + KWAD; ++k) {
#if TWO_PASSES
        for (int m = m0; vectors && m < m0 + MWAD; m += min(VWMD, 4)) {
            int at = (image * K + firstK + k) * M + firstM + m;
            Real4 run = VWMD == 2 ? Real2(a2[at / 2]).xyxy : Real4(a4[at / 4]);
            for (int i = 0; i < min(VWMD, 4); ++i)
                tileA[k][m + i] = run[i];
        }
#endif
        for (int m = m0; !vectors && m < m0 + MWAD; ++m)
            tileA[k][m] = loadA(firstM + m, firstK + k);
    }
}

// The threads together copy WGD filters by WGD values of k into LDS.
void stageB(int firstK) {
    int k0 = thread % NDIMBD * KWBD, n0 = thread / NDIMBD * NWBD;
    bool vectors = VWND > 1 && interior && K % VWND == 0 && weightsOffset % VWND == 0;
    for (int n = n0; n < n0 + NWBD; ++n) {
        for (int k = k0; vectors && k < k0 + KWBD; k += min(VWND, 4)) {
            int at = weightsOffset + (firstN + n) * K + firstK + k;
            Real4 run = VWND == 2 ? Real2(b2[at / 2]).xyxy : Real4(b4[at / 4]);
            for (int i = 0; i < min(VWND, 4); ++i)
                tileB[n][k + i] = run[i];
        }
        for (int k = k0; !vectors && k < k0 + KWBD; ++k)
            tileB[n][k] = loadB(firstN + n, firstK + k);
    }
}

// One outer product of this thread's pixels and filters.
void accumulate(Real x[MWID], Real w[NWID]) {
    for (int n = 0; n < NWID; ++n) {
        for (int m = 0; m < MWID; ++m)
            sums[n][m] = fma(x[m], w[n], sums[n][m]);
    }
}

// WGD outer products from LDS, KWID to a turn of the loop.
void multiply() {
    Real x[MWID], w[NWID];
    for (int turn = 0; turn < WGD; turn += KWID) {
        for (int k = turn; k < turn + KWID; ++k) {
            for (int m = 0; m < MWID; ++m)
                x[m] = tileA[k][ownM + m];
            for (int n = 0; n < NWID; ++n)
                w[n] = tileB[ownN + n][k];
            accumulate(x, w);
        }
    }
}

// What is left of k does not fill a tile, so each thread loads it for itself.
void remainder(int firstK) {
    Real x[MWID], w[NWID];
    for (int k = firstK; k < K; ++k) {
        for (int m = 0; m < MWID; ++m)
            x[m] = loadA(firstM + ownM + m, k);
        for (int n = 0; n < NWID; ++n)
            w[n] = loadB(firstN + ownN + n, k);
        accumulate(x, w);
    }
}

// Each thread stores its own block, straight from registers.
void store() {
#if FAULT_UNSTORED_EDGE
    if (!interior)
        return; // the fault: only the unchecked store was ever written
#endif
    for (int j = 0; j < NWID; ++j) {
        for (int i = 0; i < MWID; ++i) {
            int m = firstM + ownM + i, n = firstN + ownN + j;
            if (!interior && (m >= M || n >= N))
                continue;
            Real result = sums[j][i];
#if HAS_BIAS
            result += Real(biases[n]);
#endif
#if ACTIVATION >= 1
            result = mix(result, Real(0), result < Real(0));
#endif
#if ACTIVATION == 2
            result = mix(result, Real(6), result > Real(6));
#endif
            outputs[outputOffset + (image * N + n) * M + m] = Stored(result);
        }
    }
}

void main() {
    ivec3 group = firstGroup + ivec3(gl_WorkGroupID);
    thread = int(gl_LocalInvocationIndex);
    image = group.z;
    firstM = WGD * group.x;
    firstN = WGD * group.y;
    ownM = MWID * int(gl_LocalInvocationID.x);
    ownN = NWID * int(gl_LocalInvocationID.y);
    interior = firstM + WGD <= M && firstN + WGD <= N;

#if FAULT_UNSIGNED_COUNTDOWN
    for (uint n = NWID - 1; n >= 0; --n) { // the fault: below 0 comes 4,294,967,295
#else
    for (int n = 0; n < NWID; ++n) {
#endif
        for (int m = 0; m < MWID; ++m)
            sums[n][m] = Real(0);
    }

    int k = 0;
    for (; k + WGD <= K; k += WGD) {
        stageA(k);
        stageB(k);
        barrier();
        multiply();
        barrier();
    }
    if (k < K)
        remainder(k);
    store();
}
