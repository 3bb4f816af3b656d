// Where a frame's samples lie in its bytes, and what they mean. Include this before history.glsl.
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require

const uint RGB = 0, YUV = 1, GRAY = 2;

layout(constant_id = 10) const uint MODEL = YUV;
layout(constant_id = 11) const bool TWO_BYTES = false;
layout(constant_id = 12) const bool HAS_ALPHA = false;
// The pixels that share a chroma sample. One invocation handles one such block.
layout(constant_id = 13) const int BLOCK_WIDTH = 2;
layout(constant_id = 14) const int BLOCK_HEIGHT = 2;

layout(local_size_x = 32, local_size_y = 4) in;

struct Params {
    // The first sample of Y, U, V and alpha.
    uvec4 planes;
    ivec2 size;
    ivec2 blocks;
    // The shares of red, green and blue in luma.
    vec3 shares;
    float max_code;
    // The code for 0, and how many codes make 1.
    vec2 luma;
    vec2 chroma;
    // Where a chroma sample lies, in pixels from the first of its block.
    vec2 siting;
};

uint index_of(ivec2 at, ivec2 size) {
    return uint(at.y) * uint(size.x) + uint(at.x);
}
