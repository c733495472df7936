/* Saves a convolution from your own buffers, for convscope to check. Copy this one file into your
 * project; it is C99 and C++, and needs only the C library and mkdir.
 *
 *     convscope_conv conv = {0};  // in C++, conv{}
 *     conv.input = convscope_dense(x, CONVSCOPE_F32, 1, 8, 8, 3);
 *     conv.weights = convscope_dense(w, CONVSCOPE_F32, 4, 3, 3, 3);
 *     conv.actual = convscope_dense(y, CONVSCOPE_F32, 1, 6, 6, 4);
 *     conv.layout = "NHWC";
 *     const char* error = convscope_write("my-case", &conv);
 *
 * Then run `convscope check my-case`. Each function returns NULL, or a message that says what is
 * wrong. Nothing is overwritten. Names that start with convscope_impl are not for you to call. */
#ifndef CONVSCOPE_H
#define CONVSCOPE_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef _WIN32
#include <direct.h>
#else
#include <sys/stat.h>
#endif

/* 4-bit values lie two to a byte, the first in the low half. */
typedef enum {
    CONVSCOPE_NO_TYPE,
    CONVSCOPE_F64,
    CONVSCOPE_F32,
    CONVSCOPE_F16,
    CONVSCOPE_BF16,
    CONVSCOPE_INT32,
    CONVSCOPE_INT16,
    CONVSCOPE_INT8,
    CONVSCOPE_UINT8,
    CONVSCOPE_INT4,
    CONVSCOPE_UINT4
} convscope_type;

enum { CONVSCOPE_MAX_AXES = 10, CONVSCOPE_MAX_PATH = 4096 };

typedef struct {
    const void* data; /* in the host's memory */
    convscope_type type;
    int64_t shape[CONVSCOPE_MAX_AXES];   /* in the layout's order; it ends at the first 0 */
    int64_t strides[CONVSCOPE_MAX_AXES]; /* in elements; all 0 if it has no gaps */
} convscope_tensor;

/* The members are the keys of a case file, and whatever is left 0 has its default. An array has
 * one value for each spatial axis, outermost first: in 2-D, [0] is the height and [1] the width. */
typedef struct {
    convscope_tensor input, weights, bias, actual; /* the last two are optional */
    const char* op; /* conv, conv_transpose, local, conv_backward_data or conv_backward_weights */
    int64_t strides[3], dilations[3], pads_before[3], pads_after[3], group;
    int64_t output_padding[3], output_shape[3];
    const char* auto_pad;                                /* VALID, SAME_UPPER or SAME_LOWER */
    const char *layout, *weights_layout, *output_layout; /* as NHWC, HWIO or NCHW4c */
    const char* mode;                                    /* convolution, if it mirrors the taps */
    const char* activation;                              /* relu or relu6 */
    const char* precision;                               /* tf32, f16 or bf16 */
    convscope_type accumulator, output_dtype;

    int32_t input_zero_point, output_zero_point;
    const int32_t* weights_zero_point;
    size_t weights_zero_point_count; /* 1, or the number of filters */
    float input_scale, output_scale;
    const float* weights_scale;
    size_t weights_scale_count; /* 1, or the number of filters */
    const char* requantize;     /* single or double */

    const char* const* filter_names; /* in UTF-8 */
    size_t filter_names_count;
} convscope_conv;

/* A folder of layers. Give it to one thread at a time. */
typedef struct {
    char folder[CONVSCOPE_MAX_PATH];
    unsigned count;
} convscope_capture;

/* A tensor with no gaps, of up to four axes. With fewer, the last sizes are 0. */
static inline convscope_tensor convscope_dense(const void* data, convscope_type type, int64_t first,
                                               int64_t second, int64_t third, int64_t fourth)
{
    const convscope_tensor tensor = {data, type, {first, second, third, fourth}, {0}};
    return tensor;
}

static inline const char* convscope_impl_type_name(convscope_type type)
{
    static const char* const names[] = {NULL,    "f64",  "f32",   "f16",  "bf16", "int32",
                                        "int16", "int8", "uint8", "int4", "uint4"};
    return (size_t)type <= (size_t)CONVSCOPE_UINT4 ? names[type] : NULL;
}

static inline size_t convscope_impl_length(const int64_t* values, size_t most)
{
    size_t length = 0;
    for (size_t i = 0; i < most; ++i)
        length = values[i] != 0 ? i + 1 : length;
    return length;
}

/* From its first element to its last, or 0 if the tensor makes no sense. */
static inline size_t convscope_impl_bytes(const convscope_tensor* tensor)
{
    static const int64_t bits[] = {0, 64, 32, 16, 16, 32, 16, 8, 8, 4, 4};
    const int64_t most = SIZE_MAX > UINT32_MAX ? INT64_C(1) << 48 : INT64_C(1) << 28;
    const size_t axes = convscope_impl_length(tensor->shape, CONVSCOPE_MAX_AXES);
    const size_t strided = convscope_impl_length(tensor->strides, CONVSCOPE_MAX_AXES);
    int64_t span = 1;
    if (!tensor->data || !convscope_impl_type_name(tensor->type) || axes == 0 || strided > axes)
        return 0;
    for (size_t i = 0; i < axes; ++i) {
        const int64_t size = tensor->shape[i];
        const int64_t step = strided > 0 ? tensor->strides[i] : span;
        if (size < 1 || step < 0 || (step > 0 && size - 1 > (most - span) / step))
            return 0;
        span += (size - 1) * step;
    }
    return (size_t)((span * bits[tensor->type] + 7) / 8);
}

/* The input's axes, less the batch, the channels, and one for each block of its layout. */
static inline size_t convscope_impl_spatial_axes(const convscope_conv* conv)
{
    size_t axes = convscope_impl_length(conv->input.shape, CONVSCOPE_MAX_AXES) - 2;
    for (const char* at = conv->layout ? conv->layout : ""; *at; ++at) {
        if (at[0] >= '0' && at[0] <= '9' && (at[1] < '0' || at[1] > '9'))
            --axes;
    }
    return axes;
}

static inline const char* convscope_impl_check(const convscope_conv* conv)
{
    const uint16_t one = 1;
    if (!conv)
        return "the convolution is NULL";
    if (*(const unsigned char*)&one != 1)
        return "this machine is big-endian, and raw tensors are little-endian";
    if (!convscope_impl_bytes(&conv->input))
        return "input needs data, a type, sizes above 0, and no negative stride";
    if (!convscope_impl_bytes(&conv->weights))
        return "weights needs data, a type, sizes above 0, and no negative stride";
    if (conv->bias.data && !convscope_impl_bytes(&conv->bias))
        return "bias needs a type, sizes above 0, and no negative stride";
    if ((conv->actual.data || conv->actual.shape[0]) && !convscope_impl_bytes(&conv->actual))
        return "actual needs data, a type, sizes above 0, and no negative stride";
    const size_t axes = convscope_impl_spatial_axes(conv);
    if (axes < 1 || axes > 3)
        return "input needs axes for the batch, the channels, 1 to 3 of space, and any blocks";
    const int64_t* const lists[] = {conv->strides,    conv->dilations,      conv->pads_before,
                                    conv->pads_after, conv->output_padding, conv->output_shape};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; ++i) {
        if (convscope_impl_length(lists[i], 3) > axes)
            return "an attribute has more values than the input has spatial axes";
    }
    if (!conv->weights_zero_point != !conv->weights_zero_point_count
        || !conv->weights_scale != !conv->weights_scale_count
        || !conv->filter_names != !conv->filter_names_count)
        return "weights_zero_point, weights_scale and filter_names each go with their _count";
    return NULL;
}

static inline void convscope_impl_quote(FILE* file, const char* text)
{
    fputc('"', file);
    for (; text && *text; ++text) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(file, "\\u%04x", (unsigned)*text);
        else
            fputc(*text, file);
    }
    fputc('"', file);
}

static inline void convscope_impl_text(FILE* file, const char* key, const char* text)
{
    if (!text)
        return;
    fprintf(file, ",\n  \"%s\": ", key);
    convscope_impl_quote(file, text);
}

/* Writes `usual` for each 0. */
static inline void convscope_impl_list(FILE* file, const char* before, const int64_t* values,
                                       size_t count, int64_t usual)
{
    fputs(before, file);
    for (size_t i = 0; i < count; ++i)
        fprintf(file, "%s%lld", i ? ", " : "[", (long long)(values[i] ? values[i] : usual));
    fputc(']', file);
}

static inline void convscope_impl_scales(FILE* file, const char* key, const float* values,
                                         size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        char text[48];
        snprintf(text, sizeof text, "%.17e", (double)values[i]);
        /* The locale chooses the decimal point, which stands 17 digits before the exponent. */
        const char* const exponent = strchr(text, 'e');
        if (i == 0)
            fprintf(file, ",\n  \"%s\": [", key);
        if (exponent)
            fprintf(file, "%.*s.%s", text[0] == '-' ? 2 : 1, text, exponent - 17);
        else
            convscope_impl_quote(file, text);
        fputs(i + 1 < count ? ", " : "]", file);
    }
}

static inline void convscope_impl_attributes(FILE* file, const convscope_conv* conv)
{
    const size_t axes = convscope_impl_spatial_axes(conv);
    int64_t pads[6];
    memcpy(pads, conv->pads_before, axes * sizeof *pads);
    memcpy(pads + axes, conv->pads_after, axes * sizeof *pads);
    convscope_impl_list(file, ",\n  \"strides\": ", conv->strides, axes, 1);
    convscope_impl_list(file, ",\n  \"dilations\": ", conv->dilations, axes, 1);
    convscope_impl_list(file, ",\n  \"pads\": ", pads, 2 * axes, 0);
    if (convscope_impl_length(conv->output_padding, axes))
        convscope_impl_list(file, ",\n  \"output_padding\": ", conv->output_padding, axes, 0);
    if (convscope_impl_length(conv->output_shape, axes))
        convscope_impl_list(file, ",\n  \"output_shape\": ", conv->output_shape, axes, 0);
    convscope_impl_text(file, "op", conv->op);
    convscope_impl_text(file, "auto_pad", conv->auto_pad);
    convscope_impl_text(file, "layout", conv->layout);
    convscope_impl_text(file, "weights_layout", conv->weights_layout);
    convscope_impl_text(file, "output_layout", conv->output_layout);
    convscope_impl_text(file, "mode", conv->mode);
    convscope_impl_text(file, "activation", conv->activation);
    convscope_impl_text(file, "precision", conv->precision);
    convscope_impl_text(file, "accumulator", convscope_impl_type_name(conv->accumulator));
    convscope_impl_text(file, "output_dtype", convscope_impl_type_name(conv->output_dtype));
    for (size_t i = 0; i < conv->filter_names_count; ++i) {
        fputs(i ? "" : ",\n  \"filter_names\": [", file);
        convscope_impl_quote(file, conv->filter_names[i]);
        fputs(i + 1 < conv->filter_names_count ? ", " : "]", file);
    }
}

static inline void convscope_impl_quantization(FILE* file, const convscope_conv* conv)
{
    if (conv->input_zero_point)
        fprintf(file, ",\n  \"input_zero_point\": %ld", (long)conv->input_zero_point);
    if (conv->output_zero_point)
        fprintf(file, ",\n  \"output_zero_point\": %ld", (long)conv->output_zero_point);
    for (size_t i = 0; i < conv->weights_zero_point_count; ++i) {
        fprintf(file, "%s%ld%s", i ? "" : ",\n  \"weights_zero_point\": [",
                (long)conv->weights_zero_point[i],
                i + 1 < conv->weights_zero_point_count ? ", " : "]");
    }
    convscope_impl_scales(file, "input_scale", &conv->input_scale, conv->input_scale != 0);
    convscope_impl_scales(file, "weights_scale", conv->weights_scale, conv->weights_scale_count);
    convscope_impl_scales(file, "output_scale", &conv->output_scale, conv->output_scale != 0);
    convscope_impl_text(file, "requantize", conv->requantize);
}

/* These two return 0 on failure. */
static inline int convscope_impl_close(FILE* file)
{
    const int failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static inline int convscope_impl_tensor(FILE* json, const char* folder, const char* key,
                                        const convscope_tensor* tensor)
{
    char path[CONVSCOPE_MAX_PATH + 16];
    const size_t axes = convscope_impl_length(tensor->shape, CONVSCOPE_MAX_AXES);
    if (!tensor->data)
        return 1;
    fprintf(json, ",\n  \"%s\": {\"file\": \"%s.bin\", \"dtype\": \"%s\"", key, key,
            convscope_impl_type_name(tensor->type));
    convscope_impl_list(json, ", \"shape\": ", tensor->shape, axes, 0);
    if (convscope_impl_length(tensor->strides, axes))
        convscope_impl_list(json, ", \"strides\": ", tensor->strides, axes, 0);
    fputc('}', json);
    FILE* const file = snprintf(path, sizeof path, "%s/%s.bin", folder, key) < (int)sizeof path
                           ? fopen(path, "wb")
                           : NULL;
    const size_t bytes = convscope_impl_bytes(tensor);
    const size_t written = file ? fwrite(tensor->data, 1, bytes, file) : 0;
    return file && convscope_impl_close(file) && written == bytes;
}

static inline const char* convscope_impl_make_folder(const char* folder)
{
    if (!folder || !*folder || strlen(folder) >= CONVSCOPE_MAX_PATH)
        return "the folder's name is empty or too long";
#ifdef _WIN32
    if (_mkdir(folder) == 0)
#else
    if (mkdir(folder, 0777) == 0)
#endif
        return NULL;
    return errno == EEXIST   ? "the folder exists already; remove it, or choose another"
           : errno == ENOENT ? "the folder cannot be made, because the one above it does not exist"
                             : "the folder cannot be made; errno says why";
}

/* Writes one case into `folder`, which must not exist yet. */
static inline const char* convscope_write(const char* folder, const convscope_conv* conv)
{
    const char* const cannot_write = "a file cannot be written; errno says why";
    const char* error = convscope_impl_check(conv);
    char partial[CONVSCOPE_MAX_PATH + 16], whole[CONVSCOPE_MAX_PATH + 16];
    if (error || (error = convscope_impl_make_folder(folder)) != NULL)
        return error;
    /* The case file appears last, so a capture that is cut short cannot pass for a whole one. */
    if (snprintf(partial, sizeof partial, "%s/case.partial", folder) >= (int)sizeof partial
        || snprintf(whole, sizeof whole, "%s/case.json", folder) >= (int)sizeof whole)
        return cannot_write;
    FILE* const json = fopen(partial, "w");
    if (!json)
        return cannot_write;
    fprintf(json, "{\n  \"group\": %lld", (long long)(conv->group ? conv->group : 1));
    const int saved = convscope_impl_tensor(json, folder, "input", &conv->input)
                      && convscope_impl_tensor(json, folder, "weights", &conv->weights)
                      && convscope_impl_tensor(json, folder, "bias", &conv->bias)
                      && convscope_impl_tensor(json, folder, "actual", &conv->actual);
    convscope_impl_attributes(json, conv);
    convscope_impl_quantization(json, conv);
    fputs("\n}\n", json);
    return convscope_impl_close(json) && saved && rename(partial, whole) == 0 ? NULL : cannot_write;
}

/* Starts a capture of several layers in `folder`, which must not exist yet. */
static inline const char* convscope_begin(convscope_capture* capture, const char* folder)
{
    if (!capture)
        return "the capture is NULL";
    const char* const error = convscope_impl_make_folder(folder);
    memset(capture, 0, sizeof *capture);
    if (!error)
        memcpy(capture->folder, folder, strlen(folder));
    return error;
}

/* Writes the next layer, as 000-NAME, 001-NAME and so on. Of the name, ASCII letters, digits, dots
 * and hyphens are kept, and anything else becomes an underscore. */
static inline const char* convscope_add(convscope_capture* capture, const char* name,
                                        const convscope_conv* conv)
{
    const char* const kept = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-";
    char plain[128] = {0}, folder[CONVSCOPE_MAX_PATH + 160];
    if (!capture || !capture->folder[0])
        return "the capture was not begun, or convscope_begin failed";
    for (size_t i = 0; name && name[i] && i + 1 < sizeof plain; ++i)
        plain[i] = strchr(kept, name[i]) ? name[i] : '_';
    snprintf(folder, sizeof folder, "%s/%03u-%s", capture->folder, capture->count++,
             *plain ? plain : "conv");
    return convscope_write(folder, conv);
}

#endif
