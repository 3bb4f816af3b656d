#version 460
// A frame's bytes to the encoded RGBA of a ring's slot.

#include "media/layout.glsl"

layout(constant_id = 15) const bool INTERPOLATES = false;

layout(push_constant) uniform Push { layout(offset = 32) Params params; };

layout(binding = 0) uniform restrict writeonly image2D slot;
layout(binding = 2) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 2) readonly buffer Words { uint16_t words[]; };

float code(uint index) {
    return float(TWO_BYTES ? uint(words[index]) : uint(bytes[index]));
}

vec2 chroma_of(ivec2 block) {
    uint index = index_of(clamp(block, ivec2(0), params.blocks - 1), params.blocks);
    return (vec2(code(params.planes[1] + index), code(params.planes[2] + index)) - params.chroma.x) / params.chroma.y;
}

vec2 chroma_between(ivec2 block, ivec2 within) {
    vec2 offset = (vec2(within) - params.siting) / vec2(BLOCK_WIDTH, BLOCK_HEIGHT), share = abs(offset);
    ivec2 beside = block + ivec2(sign(offset));
    return mix(mix(chroma_of(block), chroma_of(ivec2(beside.x, block.y)), share.x),
               mix(chroma_of(ivec2(block.x, beside.y)), chroma_of(beside), share.x), share.y);
}

vec4 colour(uint index, vec2 chroma) {
    if (MODEL == RGB) {
        index *= HAS_ALPHA ? 4 : 3;
        return vec4(code(index), code(index + 1), code(index + 2), HAS_ALPHA ? code(index + 3) : params.max_code) / params.max_code;
    }
    float luma = (code(index) - params.luma.x) / params.luma.y;
    vec2 blue_red = 2.0 * (1.0 - params.shares.br) * chroma;
    float green = -dot(blue_red, params.shares.br) / params.shares.g;
    return vec4(luma + vec3(blue_red.y, green, blue_red.x), HAS_ALPHA ? code(params.planes[3] + index) / params.max_code : 1.0);
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(block, params.blocks))) return;

    vec2 chroma = MODEL == YUV ? chroma_of(block) : vec2(0.0);
    [[unroll]] for (int y = 0; y < BLOCK_HEIGHT; y++) {
        [[unroll]] for (int x = 0; x < BLOCK_WIDTH; x++) {
            ivec2 pixel = block * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT) + ivec2(x, y);
            if (any(greaterThanEqual(pixel, params.size))) continue;
            if (MODEL == YUV && INTERPOLATES) chroma = chroma_between(block, ivec2(x, y));
            imageStore(slot, pixel, clamp(colour(index_of(pixel, params.size), chroma), 0.0, 1.0));
        }
    }
}
