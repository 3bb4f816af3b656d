#version 460
// A ring's newest frame to bytes. Chroma is the mean of its block.

#include "media/layout.glsl"
#include "pass/history.glsl"

layout(binding = 2) writeonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 2) writeonly buffer Words { uint16_t words[]; };

void put(uint index, float code) {
    uint rounded = uint(clamp(code, 0.0, params.max_code) + 0.5);
    if (TWO_BYTES) words[index] = uint16_t(rounded);
    else bytes[index] = uint8_t(rounded);
}

vec4 colour(ivec2 pixel) {
    if (HAS_ALPHA || ALPHA == OPAQUE) return encoded(0, pixel);
    // With nowhere to keep alpha, the frame is composited on black.
    return LINEAR_LIGHT ? encode(CURVE, light(0, pixel)) : light(0, pixel);
}

void put_pixel(uint index, vec4 colour) {
    if (MODEL == RGB) {
        const uint samples = HAS_ALPHA ? 4 : 3;
        [[unroll]] for (uint i = 0; i < samples; i++) put(index * samples + i, colour[i] * params.max_code);
        return;
    }
    put(index, params.luma.x + params.luma.y * dot(colour.rgb, params.shares));
    if (HAS_ALPHA) put(params.planes[3] + index, colour.a * params.max_code);
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(block, params.blocks))) return;

    vec4 total = vec4(0.0);
    [[unroll]] for (int y = 0; y < BLOCK_HEIGHT; y++) {
        [[unroll]] for (int x = 0; x < BLOCK_WIDTH; x++) {
            ivec2 pixel = block * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT) + ivec2(x, y);
            if (any(greaterThanEqual(pixel, params.size))) continue;
            vec4 value = colour(pixel);
            put_pixel(index_of(pixel, params.size), value);
            total += vec4(value.rgb, 1.0);
        }
    }
    if (MODEL != YUV) return;
    vec3 mean = total.rgb / total.a;
    vec2 chroma = (mean.br - dot(mean, params.shares)) / (2.0 * (1.0 - params.shares.br));
    put(params.planes[1] + index_of(block, params.blocks), params.chroma.x + params.chroma.y * chroma.x);
    put(params.planes[2] + index_of(block, params.blocks), params.chroma.x + params.chroma.y * chroma.y);
}
