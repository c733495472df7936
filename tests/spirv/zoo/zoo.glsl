// Each shader of the zoo defines results(), which makes rows of three output channels: a value, the
// value that plain code works out for it, and how far from either a device may be.
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(binding = 2) uniform Sizes { int width; ivec2 more; };

int t;   // the thread
int i;   // its place in each channel
float v; // its input, a small integer
int row = 0;

void record(float value, float worked, float tolerance)
{
    y[(3 * row + 0) * width + i] = value;
    y[(3 * row + 1) * width + i] = worked;
    y[(3 * row + 2) * width + i] = tolerance;
    ++row;
}

void near(float value, float tolerance) { record(value, value, tolerance); }
#define put(value) near(float(value), 0)
#define worked(value, expected) record(float(value), float(expected), 0)
void putWord(uint word) { put(word >> 16); put(word & 0xffffu); }

void results();

void main()
{
    t = int(gl_LocalInvocationIndex);
    i = int(gl_GlobalInvocationID.x);
    v = x[i];
    results();
}
