#version 450
// A 3x3 convolution with a pad of 1, and two mistakes. docs/walkthrough.md finds them.
// A workgroup makes 8x8 outputs of one filter, from a 10x10 tile of one channel at a time.
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Input { float src[]; };
layout(binding = 1) readonly buffer Weights { float taps[]; };
layout(binding = 2) writeonly buffer Output { float dst[]; };
layout(push_constant) uniform Sizes { int channels, height, width, depth; };

shared float tile[10][10];

// Copies the group's pixels, and the ring around them, to shared memory.
void stage(int image, int c)
{
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 8 - 1;
    ivec2 end = ivec2(gl_NumWorkGroups.x * 8, height);
    for (int i = int(gl_LocalInvocationIndex); i < 100; i += 64) {
        ivec2 at = corner + ivec2(i % 10, i / 10);
        bool inside = at.x >= 0 && at.y >= 0 && at.x < end.x && at.y < end.y;
        int index = ((image * channels + c) * height + at.y) * width + at.x;
        tile[i / 10][i % 10] = inside ? src[min(index, src.length() - 1)] : 0.0;
    }
}

void main()
{
    ivec2 lane = ivec2(gl_LocalInvocationID.xy);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int image = int(gl_WorkGroupID.z) / depth;
    int k = int(gl_WorkGroupID.z) % depth;
    float sum = 0.0;
    for (int c = 0; c < channels; ++c) {
        stage(image, c);
        barrier();
        for (int i = 0; i < 9; ++i)
            sum += tile[lane.y + i / 3][lane.x + i % 3] * taps[(k * channels + c) * 9 + i];
    }
    if (pixel.x < width && pixel.y < height)
        dst[((image * depth + k) * height + pixel.y) * width + pixel.x] = sum;
}
