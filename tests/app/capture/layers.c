/* Captures four layers into the folder that it is given, and checks what the header refuses. It is
 * compiled as C and as C++. */
#include "convscope.h"

#include <assert.h>

static convscope_conv blank(void)
{
    convscope_conv conv;
    memset(&conv, 0, sizeof conv);
    return conv;
}

/* Two channels innermost, in rows that have a gap at their end. */
static convscope_conv channels_last(void)
{
    static const float x[] = {1, 2, 3, 4, 5, 6, -9, -9, 7, 8, 9, 10, 11, 12};
    static const float w[] = {1, 0, 0, -1};
    static const float b[] = {4};
    static const float y[] = {2, 1, 0, 1};
    static const char* const names[] = {"a \"b\" \\ \n \xc3\xa9"};
    const int64_t strides[] = {16, 8, 2, 1};
    convscope_conv conv = blank();
    conv.input = convscope_dense(x, CONVSCOPE_F32, 1, 2, 3, 2);
    memcpy(conv.input.strides, strides, sizeof strides);
    conv.weights = convscope_dense(w, CONVSCOPE_F32, 1, 2, 2, 1);
    conv.bias = convscope_dense(b, CONVSCOPE_F32, 1, 0, 0, 0);
    conv.actual = convscope_dense(y, CONVSCOPE_F32, 1, 2, 2, 1);
    conv.layout = "NHWC";
    conv.weights_layout = "HWIO";
    conv.strides[1] = 2;
    conv.pads_before[1] = 1;
    conv.activation = "relu";
    conv.filter_names = names;
    conv.filter_names_count = 1;
    return conv;
}

static convscope_conv quantized(void)
{
    static const uint8_t x[] = {12, 14, 18};
    static const uint8_t w[] = {0xf3}; /* 3 and -1 */
    static const uint8_t y[] = {102, 104, 108, 97, 94, 88};
    static const int32_t zero_points[] = {1, 2};
    static const float scales[] = {0.1F, 0.1F};
    convscope_conv conv = blank();
    conv.input = convscope_dense(x, CONVSCOPE_UINT8, 1, 1, 3, 0);
    conv.weights = convscope_dense(w, CONVSCOPE_INT4, 2, 1, 1, 0);
    conv.actual = convscope_dense(y, CONVSCOPE_UINT8, 1, 2, 3, 0);
    conv.input_zero_point = 10;
    conv.output_zero_point = 100;
    conv.weights_zero_point = zero_points;
    conv.weights_zero_point_count = 2;
    conv.input_scale = 0.5F;
    conv.output_scale = 0.1F;
    conv.weights_scale = scales;
    conv.weights_scale_count = 2;
    return conv;
}

static convscope_conv transposed(const double* y)
{
    static const double x[] = {1, 10};
    static const double w[] = {2, 3};
    convscope_conv conv = blank();
    conv.op = "conv_transpose";
    conv.input = convscope_dense(x, CONVSCOPE_F64, 1, 1, 2, 0);
    conv.weights = convscope_dense(w, CONVSCOPE_F64, 1, 1, 2, 0);
    conv.actual = convscope_dense(y, CONVSCOPE_F64, 1, 1, 5, 0);
    conv.strides[0] = 2;
    conv.output_padding[0] = 1;
    return conv;
}

static int says(const char* error, const char* words)
{
    return error && strstr(error, words);
}

int main(int argc, char** argv)
{
    static const double right[] = {2, 3, 20, 30, 0};
    static const double flipped[] = {3, 2, 30, 20, 0};
    const convscope_conv layers[] = {channels_last(), quantized(), transposed(flipped),
                                     transposed(right)};
    const char* const names[] = {"stem/conv 1", "../q", "up", NULL};
    convscope_capture capture;
    assert(argc == 2 && !convscope_begin(&capture, argv[1]));
    for (size_t i = 0; i < 4; ++i)
        assert(!convscope_add(&capture, names[i], &layers[i]));

    convscope_conv bad = layers[0];
    assert(says(convscope_write(argv[1], &bad), "exists already"));
    bad.pads_after[2] = 1;
    assert(says(convscope_add(&capture, "bad", &bad), "more values"));
    bad.actual.data = NULL;
    assert(says(convscope_add(&capture, "bad", &bad), "actual needs data"));
    bad.weights.type = CONVSCOPE_NO_TYPE;
    assert(says(convscope_add(&capture, "bad", &bad), "weights needs"));
    bad.input.shape[1] = INT64_MAX;
    assert(says(convscope_add(&capture, "bad", &bad), "input needs"));
    bad = layers[1];
    bad.weights_scale_count = 0;
    assert(says(convscope_add(&capture, "bad", &bad), "_count"));
    assert(says(convscope_begin(&capture, argv[1]), "exists already"));
    assert(says(convscope_add(&capture, "late", &layers[0]), "not begun"));
    return 0;
}
